package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.config.BadSetting;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The setting {@code streams}. */
class StreamsTest {
    private static final Story OUTAGE = new Story()
            .add(0, "node", "'node':'n-0a'")
            .job(0, "'groups':[{'count':1}]")
            .task(0, "0a", "running")
            .task(10, "0a", "failed")
            .add(600, "heartbeat", "");

    @TempDir
    Path folder;

    private static String only(Stream<StreamName> streams) {
        return "streams: " + streams.toList();
    }

    private Path without(StreamName omitted) throws Exception {
        return Rig.replayWhole(
                        OUTAGE.lines(), only(StreamName.results().stream().filter(stream -> stream != omitted)))
                .writeTo(folder);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SOURCES", "REJECTS", "JOURNAL"})
    void shouldWriteAStreamAloneAsAmongAllOthers(StreamName wanted) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/golden/input.jsonl"));

        Output alone = Rig.replayWhole(lines, only(Stream.of(wanted)));

        assertThat(alone.bodies(wanted.toString()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Rig.replayWhole(lines, "").bodies(wanted.toString()));
        assertThat(alone.all())
                .extracting(record -> record.get("stream").asText())
                .containsOnly(wanted.toString(), "sources");
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "JOB_STATS",
                "CLIENT_STATUS",
                "JOB_COVERAGE",
                "PARENT_STATS",
                "NODE_STATUS",
                "NODE_SPECS",
                "SLA_VIOLATIONS"
            })
    @Tag("slow")
    void shouldCatchUpOnAStreamThatIsPutBack(StreamName omitted) throws Exception {
        List<String> lines = History.of(1, 300);
        Policy without = Rig.policy(only(StreamName.results().stream().filter(stream -> stream != omitted)));
        try (Rig rig = new Rig("")) {
            for (int i = 0; i < lines.size(); i++) {
                rig.feed(lines.get(i));
                if (i == 100 || i == lines.size() - 2) {
                    Policy next = i == 100 ? without : Policy.DEFAULTS;
                    rig.restore(stage -> new StageConfig(stage.cluster(), next, 0, stage.epoch(), stage.destination()));
                }
            }
            rig.end();

            assertThat(current(rig.output(), omitted))
                    .containsExactlyInAnyOrderElementsOf(current(Rig.replay(lines, ""), omitted));
        }
    }

    /** An episode that was resolved while its stream was left out is gone. */
    private static List<JsonNode> current(Output output, StreamName streamName) {
        return output.bodies(streamName.toString()).stream()
                .filter(row -> !row.has("resolvedAt"))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "JOB_STATS",
                "CLIENT_STATUS",
                "JOB_COVERAGE",
                "PARENT_STATS",
                "NODE_STATUS",
                "DEVICE_STATS",
                "SLA_VIOLATIONS"
            })
    void shouldCallTheStatusUnknownWithoutAStreamThatItNeeds(StreamName omitted) throws Exception {
        assertThat(Called.command("status", without(omitted)).out())
                .contains("Unknown: the setting streams leaves out " + omitted);
    }

    @ParameterizedTest
    @EnumSource(names = {"JOB_STATS", "CLIENT_STATUS", "NODE_STATUS", "NODE_SPECS"})
    void shouldNotAnswerADrainWithoutAStreamThatItNeeds(StreamName omitted) throws Exception {
        Called check = Called.command("drain-check", without(omitted), "--allow-stale", "n-0a");

        assertThat(check.exit()).isEqualTo(3);
        assertThat(check.out()).contains("the setting streams leaves out " + omitted);
    }

    @Test
    void shouldSayThatRunsAreMissingWhereItWouldListThem() throws Exception {
        Path output = without(StreamName.RUNS);

        assertThat(Called.command("status", output).out())
                .contains("availability")
                .doesNotContain("leaves out");
        assertThat(Called.command("status", output, "web").out()).contains("availability", "leaves out runs");
        assertThat(Called.command("status", output, "--node", "n-0a").out()).contains("leaves out runs");
    }

    @Test
    void shouldNotCallAJobRemovedThatOnlyLacksItsStats() throws Exception {
        assertThat(Called.command("status", without(StreamName.JOB_STATS), "web")
                        .out())
                .contains("Only its runs and violations are known")
                .doesNotContain("removed");
    }

    @Test
    void shouldGiveNoReportWithoutItsFigures() throws Exception {
        Path output = without(StreamName.SLA_STATS);

        assertThatThrownBy(() -> Called.command("report", output)).hasMessageContaining("leaves out sla-stats");
    }

    @Test
    void shouldRefuseAStreamThatDoesNotExist() {
        assertThatThrownBy(() -> Rig.policy("streams: [job-stat]"))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("job-stats");
    }
}
