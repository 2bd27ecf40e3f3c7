package dev.muster.rules;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;

/** An update fails, hangs, or leaves a system job no node. */
class RolloutRuleTest extends RuleTest {
    RolloutRuleTest() {
        super("rollout", "count-clears", "fault-trials", "rollback-after-scale", "second-failure", "two-rollouts");
    }

    @Test
    void shouldHoldAFailedUpdateUntilOneSucceeds() throws Exception {
        Story story = fourServing(FOUR)
                .job("1m40s", FOUR + ",'updateStatus':'ROLLING_BACK'")
                .job("3m20s", FOUR + ",'updateStatus':'ROLLED_BACK'")
                .job("5m", FOUR)
                .job("6m40s", FOUR + ",'updateStatus':'ROLLING_FORWARD'")
                .job("8m20s", FOUR + ",'updateStatus':'ROLLED_FORWARD'");

        assertEpisodes(story.until("2h"), "since 1m40s, fired 1m40s, until 8m20s, resolved 8m50s");
    }

    @Test
    void shouldForgetAFailedUpdateARetentionAfterItsOwnTime() throws Exception {
        Story story = fourServing(FOUR)
                .job("1m40s", FOUR + ",'updateStatus':'FAILED'")
                .job("1h", FOUR + ",'updateStatus':'FAILED'")
                .job("1d1h", FOUR + ",'updateStatus':'FAILED'");

        assertEpisodes(story.until("2d"), "since 1m40s, fired 1m40s, until 1d1m40s, resolved 1d2m10s");
    }

    @Test
    void shouldNotBringBackAFailedUpdateOfAJobThatWasStopped() throws Exception {
        Story story = fourServing(FOUR)
                .job("1m40s", FOUR + ",'updateStatus':'FAILED'")
                .job("3m20s", FOUR + ",'updateStatus':'FAILED','stopped':true")
                .job("5m", FOUR + ",'updateStatus':'FAILED'");

        assertEpisodes(story.until("1h"), "since 1m40s, fired 1m40s, until 3m20s, resolved 3m20s");
    }

    @Test
    void shouldTimeEachUpdateFromItsOwnStart() throws Exception {
        Story story = fourServing(FOUR)
                .job("1m40s", FOUR + ",'specVersion':1,'updating':true")
                .job("50m", FOUR + ",'specVersion':2,'updateStatus':'ROLLING_FORWARD'")
                .job("1h6m40s", FOUR + ",'specVersion':2,'updateStatus':'ROLL_FORWARD_PAUSED'");

        assertEpisodes(story.until("3h"), "since 1h50m, fired 1h50m");
    }

    @Test
    void shouldReportAnUpdateThatLeavesASystemJobNoNode() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n-a','datacenter':'east'")
                .job("0s", "'type':'system'")
                .task("1s", "a", "running")
                .task("1m40s", "a", "killed", "'goal':'stop'")
                .job("1m40s", "'type':'system','datacenters':['typo']")
                .job("8m20s", "'type':'system'");

        assertEpisodes(story.until("1h"), "since 1m40s, fired 1m40s, until 8m20s, resolved 8m50s");
    }

    @Test
    void shouldNotBlameAnUpdateForAPoolThatIsScaledToZero() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n-a','datacenter':'east'")
                .job("0s", "'type':'system'")
                .task("1s", "a", "running")
                .job("1m40s", "'type':'system','datacenters':['east']")
                .add("8m20s", "node", "'node':'n-a','deleted':true")
                .job("10m", "'type':'system','datacenters':['east','west']");

        assertNoEpisode(story.until("1h"));
    }
}
