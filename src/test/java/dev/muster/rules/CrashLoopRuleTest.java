package dev.muster.rules;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;

/** An instance crashes again and again. {@code LateCrashesTest} has the crashes that Nomad reports late. */
class CrashLoopRuleTest extends RuleTest {
    CrashLoopRuleTest() {
        super(
                "crash-loop",
                "aurora-exit-zero",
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
                        "default/web is crash-looping: instance 0 crashed 3 times within 10m on n-0b (exit code 2).");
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
}
