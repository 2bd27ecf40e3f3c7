package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/** A batch job, or a child of a parent, has failed. {@code RowsTest} has how the outcome is found. */
class BatchFailedRuleTest extends RuleTest {
    BatchFailedRuleTest() {
        super(
                "batch-failed",
                "armada-late-lease-return",
                "batch-failed-and-preempted",
                "batch-killed-by-drain",
                "batch-one-stopped",
                "batch-rerun-smaller",
                "batch-retry-history",
                "batch-shrunk-fails",
                "fifty-children",
                "old-sidecar-killed",
                "retention");
    }

    @Test
    void shouldEndAParentsAlertAtOnceWhenTheParentIsRemoved() throws Exception {
        Output output = new Story()
                .task("0s", "0a", "failed")
                .job("0s", "'type':'batch','parent':'p','status':'dead'")
                .add("1m", "job", "'job':'p','deleted':true")
                .until("1m10s");

        assertEpisodes(output, "since 0s, fired 10s, until 1m, resolved 1m")
                .andNoOtherRule()
                .withFields("'job':'p'");
    }

    @Test
    void shouldTellAParentWhyItsChildFailedAndWhenOneLastSucceeded() throws Exception {
        Story story = new Story()
                .add("0s", "task", "'job':'early','task':'t','state':'succeeded'")
                .add("0s", "job", "'job':'early','type':'batch','parent':'cron','status':'dead'")
                .job("1m", "'type':'batch','parent':'cron'")
                .task("1m10s", "0a", "failed", "'message':'no input'")
                .job("1m10s", "'type':'batch','parent':'cron','status':'dead'");

        assertThat(summaries(story))
                .containsExactly(
                        "Batch job web of default/cron failed (1 failure so far): 1 of 1 instance failed or got"
                                + " lost on n-0a (no input); the last success was at 2026-03-02 10:00:00 UTC.");
    }
}
