package dev.muster.rules;

import dev.muster.job.Story;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An instance crashes again and again. {@code LateCrashesTest} has the crashes that Nomad reports late. */
class CrashLoopRuleTest extends RuleTest {
    private static final String BATCH = "'type':'batch','groups':[{}]";

    CrashLoopRuleTest() {
        super(
                "crash-loop",
                "aurora-exit-zero",
                "crash-loop-collected",
                "crash-loop-ends",
                "fault-trials",
                "four-ordinary",
                "group-check-restart",
                "loop-day",
                "one-restart-three-tasks",
                "out-of-memory-once",
                "slow-crash-loop",
                "twins");
    }

    @Test
    void shouldCountFailuresAndRestartsOfOneInstanceTogetherButNotRestartsOnRequest() throws Exception {
        Story story = new Story()
                .job("0s", "'groups':[{'count':2,'maxUnavailable':0}]")
                .task("5s", "0a", "running")
                .task("5s", "1a", "running")
                .task("10m", "0a", "running", "'restarts':1")
                .task("10m10s", "0a", "failed", "'restarts':1")
                .task("10m10s", "0b", "running")
                .task("10m20s", "1a", "running", "'restarts':2")
                .task("10m30s", "0b", "running", "'restarts':5,'reason':'restart'");

        assertNoEpisode(story.until("10m40s")).andNoOtherRule();
        assertEpisodes(
                        story.task("10m50s", "0b", "running", "'restarts':6,'exitCode':2")
                                .until("10m50s"),
                        "since 10m50s, fired 10m50s")
                .andNoOtherRule()
                .withSummary(
                        "default/web is crash-looping: instance 0 crashed 3 times within 10m on n-0b (exit code 2); see task 0b.");
    }

    @Test
    void shouldNameTheNodeWhereASystemJobLoops() throws Exception {
        Story story = new Story().job("0s", "'type':'system','groups':[{'name':'logs'}]");
        for (int restarts = 0; restarts <= 3; restarts++) {
            story.task(restarts, "a", "running", "'group':'logs','restarts':" + restarts);
        }

        assertEpisodes(story.until("10s"), "since 3s, fired 3s")
                .andNoOtherRule()
                .withFields("'group':'logs','nodes':['n-a']");
    }

    /** A batch job whose one instance fails once an hour, in a new task each time. */
    private static Story failingHourly(int times, String... fields) {
        Story story = new Story().job("0s", BATCH);
        for (int hour = 1; hour <= times; hour++) {
            story.task(hour + "h", "0-" + hour, "failed", fields);
        }
        return story;
    }

    @Test
    void shouldCountTheCrashesOfBatchWorkHoweverSlowUntilItSucceeds() throws Exception {
        assertNoEpisode(failingHourly(8).until("20h"));
        assertNoEpisode(failingHourly(12, "'returned':true").until("20h"));
        assertEpisodes(
                        failingHourly(9).task("15h", "0-last", "succeeded").until("20h"),
                        "since 9h, fired 9h, until 15h, resolved 15h30s")
                .withFields("'summary':'~crashed 9 times without succeeding'");
    }

    @Test
    void shouldKeepTheCountOfBatchWorkThatRevivesOrWhoseTasksAreCollected() throws Exception {
        Story story = failingHourly(8).job("8h1s", BATCH + ",'status':'dead'").job("8h30m", BATCH);
        for (int hour = 1; hour <= 8; hour++) {
            story.add("8h40m", "task", "'job':'web','task':'0-" + hour + "','deleted':true");
        }
        story.task("9h", "0-9", "failed").job("10h", BATCH + ",'status':'dead'");

        assertEpisodes(story.until("11h"), "since 9h, fired 9h, until 10h, resolved 10h30s");
    }

    @Test
    void shouldHoldAfterTheLastTaskIsCollectedUntilTheInstanceServesOrIsScaledAway() throws Exception {
        Supplier<Story> collected = () -> fourServing(FOUR)
                .task("10m", "3a", "running", "'restarts':2")
                .task("11m", "3a", "failed", "'restarts':2")
                .add("30m", "task", "'job':'web','task':'3a','deleted':true");
        String ended = "since 11m, fired 11m, until 1h, resolved 1h30s";

        assertEpisodes(collected.get().task("1h", "3b", "running").until("2h"), ended);
        assertEpisodes(collected.get().job("1h", "'groups':[{'count':3}]").until("2h"), ended);
    }
}
