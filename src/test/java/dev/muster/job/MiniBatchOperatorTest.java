package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.rules.Policy;
import dev.muster.runtime.MiniBatchOperator;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stages' caching and merging may and may not change. */
@Tag("slow")
class MiniBatchOperatorTest {
    private static List<String> fields(Output output, String stream, String field) {
        return output.records(stream).stream()
                .map(record -> record.path(field).asText())
                .toList();
    }

    @Test
    void shouldMergeARowsChangesBetweenWatermarksButNoOutageViolationOrDecision() throws Exception {
        Story story = new Story()
                .job(0, "'groups':[{'count':1}]")
                .task(1, "0a", "running")
                .add(2, "disruption", "'job':'web','request':'r','changes':[{'instance':0,'reason':'maintenance'}]")
                .task(3, "0a", "failed")
                .task(100, "0b", "starting")
                .task(101, "0b", "running")
                .add(200, "heartbeat", "");
        try (Rig rig = new Rig("")) {
            for (String line : story.lines()) {
                rig.feedAhead(line);
            }
            rig.end();

            assertThat(fields(rig.output(), "job-stats", "time"))
                    .containsExactly(Story.at(1), Story.at(3), Story.at(101));
            assertThat(fields(rig.output(), "runs", "state")).containsExactly("running", "failed", "running");
            assertThat(fields(rig.output(), "sla-violations", "state")).containsExactly("firing", "resolved");
            assertThat(fields(rig.output(), "disruption-decisions", "time")).containsExactly(Story.at(2));
        }
    }

    @Test
    void shouldShowEachSecondOfAShortReplay() {
        Story story =
                new Story().task(1, "0a", "starting").task(2, "0a", "running").task(3, "0a", "failed");

        Output output = Replay.run(story.lines());

        assertThat(fields(output, "runs", "state")).containsExactly("starting", "running", "failed");
        assertThat(fields(output, "job-stats", "time")).containsExactly(Story.at(1), Story.at(2), Story.at(3));
    }

    @Test
    void shouldWriteALiveRowAlthoughTheWatermarkStandsStill() throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, "out"))) {
            rig.feedAhead(new Story().task(1, "0a", "running").lines().get(0));
            rig.passOnTheWall(Duration.ofMillis(10));

            assertThat(fields(rig.output(), "job-stats", "active")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @MethodSource("dev.muster.job.PromisesTest#seeds")
    void shouldWriteTheSameWhetherKeysStayOpenOrAreClosedAfterEveryUpdate(long seed) throws Exception {
        List<String> lines = History.of(seed, 200);
        try (Rig caching = Rig.onRocksDb("retention: 10m");
                Rig closing = new Rig("retention: 10m")) {
            for (Rig rig : List.of(caching, closing)) {
                for (int i = 0; i < lines.size(); i++) {
                    rig.feed(lines.get(i));
                    if (i % 37 == 0) {
                        rig.checkpoint();
                    }
                }
                rig.end();
            }

            assertThat(caching.output().all())
                    .containsExactlyInAnyOrderElementsOf(closing.output().all());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldWriteTheSameWhenALiveJobWritesItsCacheBehind(boolean rocksDb) throws Exception {
        List<String> lines = History.of(3, 300);
        try (Rig live = new Rig(new StageConfig("default", Rig.policy("retention: 10m"), 1, 1, "test"), rocksDb)) {
            for (int i = 0; i < lines.size(); i++) {
                live.feed(lines.get(i));
                live.passOnTheWall(Duration.ofMillis(30));
                if (i % 71 == 70) {
                    live.restore(UnaryOperator.identity());
                }
            }
            live.end();

            Output replayed = Rig.replay(lines, "retention: 10m");
            for (String stream :
                    List.of("job-stats", "client-status", "job-coverage", "node-status", "sla-violations")) {
                assertThat(live.output().bodies(stream))
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(replayed.bodies(stream));
            }
        }
    }

    @Test
    void shouldLoseNothingWhenTheCacheOverflows() throws Exception {
        int tasks = MiniBatchOperator.MAX_CACHED / 2;
        try (Rig rig = Rig.onRocksDb("")) {
            for (int i = 0; i < tasks + 1000; i++) {
                String state = i < tasks ? "running" : "killed";
                rig.feedAhead(Story.line(
                        i, "task", "'job':'web','task':'t" + i % tasks + "','node':'n','state':'" + state + "'"));
            }
            rig.feedAhead(Story.line(tasks + 1000, "node", "'node':'n'"));

            rig.end();

            Fit.assertRows("job", rig.rows("job-stats"), Story.wanted("'finished':1000,'active':" + (tasks - 1000)));
            Fit.assertRows("node", rig.rows("node-status"), Story.wanted("'activeTasks':" + (tasks - 1000)));
        }
    }

    @ParameterizedTest
    @CsvSource({"service, system, true", "system, service, false"})
    void shouldEndWithTheNewOwnersRowWhenAJobChangesTypeWithinAnInstant(String from, String to, boolean hasUiStatus)
            throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'n-0a'")
                .job(0, "'type':'" + from + "'")
                .task(0, "0a", "starting")
                .task(0, "0a", "running")
                .job(0, "'type':'" + to + "'");
        try (Rig rig = new Rig("")) {
            for (String line : story.lines()) {
                rig.feed(line);
            }
            rig.end();

            for (List<JsonNode> rows :
                    List.of(rig.rows("client-status"), rig.output().rows("client-status"))) {
                assertThat(rows)
                        .singleElement()
                        .matches(row ->
                                row.get("status").asText().equals("running") && row.has("uiStatus") == hasUiStatus);
            }
        }
    }
}
