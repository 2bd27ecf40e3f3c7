package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restore does to a live run whose settings or output have changed. */
class RestoreTest {
    private static Rig liveWithOneDown(String destination) throws Exception {
        Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 7, destination));
        Story story = new Story().job(0, "'groups':[{'count':4}]").add(0, "node", "'node':'n','status':'down'");
        IntStream.range(0, 4).forEach(i -> story.task(1, i + "a", "running"));
        for (String line : story.task(2, "0a", "failed").lines()) {
            rig.feed(line);
        }
        rig.pass(Duration.ofMinutes(10));
        return rig;
    }

    @Test
    void shouldJudgeQuietSubjectsUnderNewSettingsAtTheFirstWatermark() throws Exception {
        try (Rig rig = liveWithOneDown("out")) {
            Fit.assertRows("before", rig.rows("sla-violations"), Story.wanted("'rule':'node-down','state':'firing'"));
            Policy stricter =
                    Rig.policy("rules: {availability: {maxUnavailable: 0, for: 0s}, node-down: {enabled: false}}");

            rig.restore(config -> new StageConfig("default", stricter, 1, 8, "out"));
            rig.pass(Duration.ofMillis(1));

            Fit.assertRows(
                    "after",
                    rig.rows("sla-violations"),
                    Story.wanted("'rule':'node-down','state':'resolved'", "'rule':'availability','state':'firing'"));
            Fit.assertRows("stats", rig.rows("job-stats"), Story.wanted("'groups':{'default':{'maxUnavailable':0}}"));
            assertThat(rig.output().all())
                    .allMatch(record -> record.get("epoch").asLong() == 7);
        }
    }

    @ParameterizedTest
    @CsvSource({"out, out, 0", "out, elsewhere, 10", ", , 10"})
    void shouldWriteItsRowsAgainUnlessTheOutputStillHasThem(String before, String after, int repeated)
            throws Exception {
        try (Rig rig = liveWithOneDown(before)) {
            int written = rig.output().all().size();

            rig.restore(config -> new StageConfig("default", config.policy(), 1, 8, after));
            rig.pass(Duration.ofMillis(1));

            // The job, its four nodes, the node that is down, its specs, its violation, and the states of two rules.
            // The two layers of the settings are written at every start.
            assertThat(rig.output().all()).hasSize(written + repeated + 2);
            assertThat(rig.repeats().all()).hasSize(10 - repeated);
        }
    }

    @Test
    void shouldReplaceTheRowsOfTheSettings() throws Exception {
        Policy before = Rig.policy("overrides: [{match: {job: a}}, {match: {job: b}}]");
        Policy after = Rig.policy("overrides: [{match: {job: b}}]");
        try (Rig rig = new Rig(new StageConfig("default", before, 1, 7, "out"))) {
            rig.pass(Duration.ofSeconds(1));

            rig.restore(config -> new StageConfig("default", after, 1, 8, "out"));
            rig.pass(Duration.ofSeconds(1));

            Fit.assertRows(
                    "after",
                    rig.rows("rule-settings"),
                    Story.wanted(
                            "'layer':'default'",
                            "'layer':'settings','overrides':1",
                            "'layer':'override 1','match':{'job':'b'}"));
        }
    }

    /** Lets the stages take their steps, with a checkpoint between any two, and counts the pauses. */
    private static int catchUp(Rig rig) throws Exception {
        int pauses = 0;
        for (; rig.isBehind(); pauses++) {
            rig.checkpoint();
            rig.passOnTheWall(Duration.ofMillis(10));
        }
        return pauses;
    }

    @Test
    void shouldLetCheckpointsButNoWatermarkPassUntilEveryKeyHasWrittenItsRows() throws Exception {
        int jobs = 8000;
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 7, null))) {
            for (int i = 0; i < jobs; i++) {
                rig.feedAhead(Story.line(0, "job", "'job':'j" + i + "','groups':[{'count':0}]"));
            }
            rig.pass(Duration.ofSeconds(1));
            rig.restore(config -> config);

            rig.pass(Duration.ofDays(1));

            assertThat(rig.output().records("job-stats").size()).isLessThan(2 * jobs);
            assertThat(catchUp(rig)).isPositive();
            assertThat(rig.output().records("job-stats")).hasSize(2 * jobs);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void shouldWorkOffARestoredBacklogInStepsAndInOrder(boolean rocksDb) throws Exception {
        int updates = 45_001;
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 7, "out"), rocksDb)) {
            // All have one clock time, and only their order says which is the last.
            for (int i = 1; i <= updates; i++) {
                rig.feedAhead(Story.line(0, "node", "'node':'n','name':'name-" + i + "'"));
                if (i % 7300 == 0) {
                    rig.checkpoint();
                }
            }
            rig.restore(config -> config);

            rig.pass(Duration.ofSeconds(1));

            assertThat(catchUp(rig)).isPositive();
            Fit.assertRows("node", rig.rows("node-status"), Story.wanted("'name':'name-" + updates + "'"));
        }
    }
}
