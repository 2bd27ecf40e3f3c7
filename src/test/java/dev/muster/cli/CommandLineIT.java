package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.contract.Manual;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The local commands as a user runs them, each in a process of its own. */
class CommandLineIT {
    private static final String JOB = "{\"kind\":\"job\",\"job\":\"web\",\"time\":1000}\n";

    @TempDir
    Path folder;

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    @Test
    void shouldShowTheDemoAsTheReadmeDoesWithoutLogNoise() throws IOException {
        String shown = Child.run(List.of("scripts/muster", "demo"), Map.of());

        assertThat(shown)
                .containsSubsequence(
                        "TIMELINE",
                        "firing",
                        "is crash-looping",
                        "resolved",
                        "availability",
                        "resolved",
                        "crash-loop",
                        "Node west-1",
                        "resolved",
                        "Node east-2",
                        "$ muster drain-check",
                        "UNSAFE",
                        "$ muster explain",
                        "quiet",
                        "$ muster backtest",
                        "3 same, 0 added, 1 removed")
                .doesNotContain("INFO", "WARN", "org.apache", "Not judged")
                .doesNotContainPattern("(node|release) +added");
        assertThat(new Manual(Files.readString(Path.of("README.md"))).examples("console"))
                .singleElement()
                .satisfies(excerpt -> assertThat(shown.lines().toList())
                        .containsSubsequence(excerpt.lines().toList()));
    }

    @Test
    void shouldKeepEveryGoodLineAndCountTheBadOnes() throws IOException {
        try (MusterProcess muster = MusterProcess.start("run", "--input", "-")) {
            try (OutputStream in = muster.stdin()) {
                in.write(("not json\n" + JOB).getBytes(StandardCharsets.UTF_8));
            }

            assertThat(muster.awaitExit()).isZero();
            assertThat(muster.stderr())
                    .startsWith("Read 2 lines")
                    .contains("Rejected: 1.", "-:1: it is not a JSON object")
                    .hasLineCount(2);
            Output output = Output.parse(muster.stdout().lines().toList());
            assertThat(output.rows(Reject.class))
                    .extracting(Reject::source, Reject::position)
                    .containsExactly(tuple("-", 1L));
            assertThat(output.rows(JobStatsRow.class))
                    .extracting(JobStatsRow::job)
                    .containsExactly("web");
            assertThat(output.rows(SourcesRow.class))
                    .extracting(SourcesRow::state, SourcesRow::asOf)
                    .containsExactly(tuple(SourceState.ENDED, Instant.ofEpochSecond(1)));
        }
    }

    @Test
    void shouldFailIfNoLineCanBeRead() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "job,state\nweb,running\n");
        try (MusterProcess muster = MusterProcess.start("run", "--input", path("in.csv"), "--output", path("out"))) {
            assertThat(muster.awaitExit()).isEqualTo(1);
            assertThat(muster.stderr()).contains("no line of the input could be read");
        }
    }

    @Test
    void shouldShowAnOpenPipesRowsAndStopCleanlyOnCtrlC() throws IOException {
        try (MusterProcess muster =
                MusterProcess.start("run", "--input", "-", "--output", path("out"), "--state", path("state"))) {
            muster.stdin()
                    .write((JOB + "{\"kind\":\"node\",\"node\":\"n\",\"time\":1000}\n")
                            .getBytes(StandardCharsets.UTF_8));
            muster.stdin().flush();
            muster.await(
                    "the node's row",
                    () -> !Output.of(folder.resolve("out")).rows("node-status").isEmpty());

            assertThat(muster.interrupt()).isZero();
            assertThat(muster.stderr())
                    .contains("starting without state", "Stopped.")
                    .hasLineCount(2);
            assertThat(folder.resolve("state/savepoints")).isDirectoryRecursivelyContaining("glob:**/_metadata");
        }
    }
}
