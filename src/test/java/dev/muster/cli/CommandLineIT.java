package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.JobStatsRow;
import dev.muster.model.Reject;
import dev.muster.model.SourceState;
import dev.muster.model.SourcesRow;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The local commands as a user runs them, each in a process of its own. */
class CommandLineIT {
    private static final String JOB = "{\"kind\":\"job\",\"job\":\"web\",\"time\":1000}\n";

    @TempDir
    Path folder;

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    @Test
    void shouldExplainTheDemoWithoutLogNoise() {
        String shown = Child.run(List.of("scripts/muster", "demo"), Map.of());

        assertThat(shown)
                .containsSubsequence(
                        "TIMELINE",
                        "firing",
                        "is crash-looping",
                        "resolved",
                        "availability",
                        "Node west-1",
                        "resolved",
                        "crash-loop",
                        "east-2")
                .doesNotContain("INFO", "WARN", "org.apache");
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
                    .contains("Rejected: 1.", "-:1: not valid JSON")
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

    /** The savepoint is that of the first release, after the first half of the history. It must never be made anew. */
    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void shouldFinishAStoredSavepointsHistoryAsAnUndisturbedRunDoes(String backend) throws IOException {
        List<String> first = Replay.resource("stored/first-half.jsonl.gz");
        List<String> second = Replay.resource("stored/second-half.jsonl.gz");
        Files.write(folder.resolve("second-half"), second);
        try (InputStream stored = new GZIPInputStream(getClass().getResourceAsStream("/stored/savepoint-1.gz"))) {
            Files.copy(
                    stored,
                    Files.createDirectories(folder.resolve("state/savepoints/stored"))
                            .resolve("_metadata"));
        }

        try (MusterProcess muster = MusterProcess.start(
                "run",
                "--input",
                path("second-half"),
                "--output",
                path("out"),
                "--state",
                path("state"),
                "--parallelism",
                "3",
                "-D",
                "state.backend.type=" + backend)) {
            assertThat(muster.awaitExit()).as(muster.stderr()).isZero();
            assertThat(muster.stderr()).startsWith("Resuming from");
        }

        Output resumed = Output.of(folder.resolve("out"));
        Output before = Replay.run(first);
        Output whole = Replay.run(Stream.concat(first.stream(), second.stream()).toList());
        for (String stream : List.of(
                "job-stats",
                "client-status",
                "job-coverage",
                "sla-violations",
                "parent-stats",
                "node-status",
                "device-stats",
                "runs",
                "disruption-decisions")) {
            List<JsonNode> changed = whole.bodies(stream).stream()
                    .filter(row -> !before.bodies(stream).contains(row))
                    .toList();
            assertThat(resumed.bodies(stream))
                    .as(stream)
                    .isSubsetOf(whole.bodies(stream))
                    .containsAll(changed)
                    .isNotEmpty();
        }
    }
}
