package dev.muster.log.sink.folder;

import static dev.muster.log.sink.folder.FolderRun.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.config.BadSetting;
import dev.muster.config.FolderSettings;
import dev.muster.config.Settings;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.testing.Replay;
import dev.muster.testing.Tools;
import dev.muster.view.Given;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code status --at} over what the folder's writer has compacted and dropped. */
class PastStatusTest {
    private static final FolderSettings A_WEEK = Settings.read(null, Map.of()).folder();
    private static final int STEP_HOURS = 6;

    @TempDir
    Path folder;

    private Called at(Object time, String... args) {
        return Called.command(
                "status",
                folder,
                Stream.concat(Stream.of("--at", time.toString()), Stream.of(args))
                        .toArray(String[]::new));
    }

    private JsonNode json(Instant time, String... args) {
        return at(time, Stream.concat(Stream.of("--json"), Stream.of(args)).toArray(String[]::new))
                .json();
    }

    private void assertRefused(Object time, String complaint) {
        assertThatThrownBy(() -> at(time)).isInstanceOf(BadSetting.class).hasMessageContaining(complaint);
    }

    private static Instant hour(int hour) {
        return START.plus(Duration.ofHours(hour));
    }

    /** A live run in which {@code web} has as many instances as hours have passed. */
    private static void liveUntil(FolderRun run, int lastHour) throws IOException {
        while (run.clock().isBefore(hour(lastHour))) {
            int hour = (int) Duration.between(START, run.clock()).toHours();
            run.put(Given.service("web", 1000, hour, null));
            run.pass(Duration.ZERO, SourceState.LIVE);
            run.pass(Duration.ofHours(STEP_HOURS), SourceState.LIVE);
        }
    }

    private int available(int hour) {
        JsonNode report = json(hour(hour).plusSeconds(1), "web");
        assertThat(report.at("/freshness/state").asText()).isEqualTo("past");
        return report.at("/summary/available").asInt();
    }

    @Test
    void shouldShowEveryTimeWithinTheHistoryAndRefuseEarlierOnes() throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            liveUntil(run, 24 * 9);
            run.restore(run.checkpoint());
            liveUntil(run, 24 * 11);
        }

        for (int hour = 24 * 4; hour < 24 * 11; hour += STEP_HOURS) {
            assertThat(available(hour)).isEqualTo(hour);
        }
        assertRefused(
                hour(24),
                "--at: the folder no longer holds 2026-03-03 00:00:00 UTC; its history begins at 2026-03-06 00:00:00 UTC");
    }

    @Test
    void shouldShowATimeWithinTheSecondOfACompaction() throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            liveUntil(run, 18);
            run.pass(Duration.ofHours(STEP_HOURS).plusMillis(900), SourceState.LIVE);
        }

        assertThat(json(hour(24).plusMillis(500), "web")
                        .at("/summary/available")
                        .asInt())
                .isEqualTo(12);
    }

    @Test
    void shouldNotVouchForTheTimeBeforeAReplayResumedWithoutAStream() throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            run.put(Given.service("web", 1, 0, 0));
            run.pass(Duration.ofHours(1));
            run.setClock(hour(5));
            run.put(SourcesRowBuilder.builder()
                    .state(SourceState.CATCHING_UP)
                    .replay(true)
                    .omitted(List.of("sla-violations"))
                    .build());
            run.pass(Duration.ofHours(1));
        }

        assertThat(at(hour(1)).out()).contains("No violation was open then.");
        assertThat(at(hour(3)).out())
                .contains("Unknown at", "leaves out sla-violations")
                .doesNotContain("No violation");
    }

    @Test
    void shouldNotTakeDeletedHistoryForAQuietPast() throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            liveUntil(run, 60);
        }
        for (StreamFolder.Segment archive : new StreamFolder(folder, StreamName.JOB_STATS).archives()) {
            Files.delete(archive.file());
        }

        assertRefused(hour(30), "begins at 2026-03-04 00:00:00 UTC");
        assertThat(available(54)).isEqualTo(54);
    }

    @Test
    void shouldShowAJobAndANodeThatHaveGoneSinceAndSayWhenMusterWasAway() throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            run.put(
                    Given.service("old", 1, 0, 0),
                    Given.violation("old", START).build(),
                    Given.node("n1").status(NodeStatus.DOWN).build(),
                    Given.run("old", "early", "n1").build());
            run.pass(Duration.ZERO, SourceState.LIVE);
            run.pass(Duration.ofHours(STEP_HOURS), SourceState.LIVE);
            run.remove(Given.service("old", 1, 0, 0));
            run.remove(Given.violation("old", START).build());
            run.put(Given.node("n1").build(), Given.run("old", "late", "n1").build());
            liveUntil(run, 60);
        }

        assertThat(at(START, "old").out())
                .startsWith("Cluster default. As it was at 2026-03-02 00:00:00 UTC.")
                .contains("alerting", "early")
                .doesNotContain("late ");
        assertThat(json(START, "--node", "n1").at("/summary/state").asText()).isEqualTo("down");
        assertThat(at(hour(12)).out()).contains("No violation was open then.").doesNotContain("old");
        assertThat(at(hour(13)).out())
                .contains("Unknown at 2026-03-02 13:00:00 UTC: Muster was not live", "as of 2026-03-02 12:00:00 UTC")
                .doesNotContain("No violation");

        Files.writeString(new StreamFolder(folder, StreamName.NODE_STATUS).records(), "");
        assertThat(at(hour(54)).out()).contains("Unknown at", "node-status were deleted");
    }

    /** A Muster that was stopped has left {@code live} behind. By hour 60 the stream has been compacted twice. */
    @ParameterizedTest
    @CsvSource({"STALE, 18", "CATCHING_UP, 18", "LIVE, 18", "STALE, 60", "LIVE, 60"})
    void shouldShowWhatALiveRunKnewWhileItWasBlind(SourceState state, int lastHour) throws IOException {
        try (FolderRun run = new FolderRun(folder, A_WEEK, false)) {
            liveUntil(run, 6);
            run.put(Given.source(state, hour(6)));
            run.setClock(hour(12));
            run.put(Given.service("later", 1, 1, null));
            liveUntil(run, lastHour);
        }

        JsonNode overview = json(hour(9)).at("/clusters/0");
        assertThat(overview.at("/freshness/state").asText()).isEqualTo("unknown");
        assertThat(overview.at("/freshness/text").asText()).contains("not live", "as of 2026-03-02 06:00:00 UTC");
        assertThat(overview.path("jobs").findValuesAsText("title")).containsExactly("default/web");
        assertThat(json(hour(9), "web").at("/summary/available").intValue()).isZero();
        assertThat(json(hour(9), "web").at("/summary/desired").intValue()).isEqualTo(1000);
    }

    @Test
    @Tag("slow")
    void shouldLeaveOutWhatAReplayMergedAndKeepItsViolations(@TempDir Path work) throws Exception {
        List<String> lines = """
                {'time':'2026-03-02T00:00:00Z','kind':'job','job':'web','groups':[{'count':1}]}
                {'time':'2026-03-02T00:00:00Z','kind':'task','job':'web','task':'a','instance':0,'node':'n','state':'running'}
                {'time':'2026-03-02T00:00:00Z','kind':'job','job':'web2','groups':[{'count':1}]}
                {'time':'2026-03-02T00:00:00Z','kind':'task','job':'web2','task':'a','instance':0,'node':'m','state':'running'}
                {'time':'2026-03-02T01:00:00Z','kind':'task','job':'web','task':'a','instance':0,'node':'n','state':'failed'}
                {'time':'2026-03-02T03:00:00Z','kind':'task','job':'web','task':'b','instance':0,'node':'n','state':'running'}
                {'time':'2026-03-02T05:00:00Z','kind':'heartbeat'}
                """.replace('\'', '"').lines().toList();
        folder = Replay.runIn(work, lines, "rules: {availability: {clearAfter: 0s}}", 1);

        JsonNode overview = json(hour(2)).at("/clusters/0");
        assertThat(overview.at("/freshness/state").asText()).isEqualTo("partial");
        assertThat(overview.path("jobs").findValuesAsText("title")).containsExactly("default/web2");
        JsonNode web = json(hour(2), "web");
        assertThat(web.path("violations").findValuesAsText("rule")).contains("availability");
        assertThat(web.path("runs").findValuesAsText("state")).containsExactly("failed");
        assertThat(web.has("summary")).isFalse();
        assertThat(at(hour(2), "--node", "n").out()).contains("merged the changes of default/web", "Node n");

        assertThat(json(hour(4)).at("/clusters/0/freshness/state").asText()).isEqualTo("past");
        assertRefused(hour(6), "the replay ended before then, at 2026-03-02 05:00:00 UTC");
        assertRefused(hour(-1), "no record of this cluster as early as");
    }

    @ParameterizedTest
    @CsvSource({
        "03:12, must be a day and a time with its zone",
        "2026-03-02T03:12, must be a day and a time with its zone",
        "2999-01-01 00:00:00 UTC, is in the future"
    })
    void shouldRefuseATimeThatIsUnclearOrYetToCome(String time, String complaint) {
        assertRefused(time, complaint);
    }

    @Test
    void shouldSayThatKafkaKeepsNoPast() {
        String kafka = "kafka://127.0.0.1:" + Tools.freePort() + "/muster";

        assertThatThrownBy(() -> Called.command("status", kafka, "--at", START.toString()))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("needs a folder");
    }
}
