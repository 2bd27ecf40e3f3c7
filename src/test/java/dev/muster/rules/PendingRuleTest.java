package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;

/** Batch work waits for a node, or has one and never starts. */
class PendingRuleTest extends RuleTest {
    private static final String TWO = "'groups':[{'count':2,'maxUnavailable':0}]";

    PendingRuleTest() {
        super(
                "pending",
                "batch-never-started",
                "batch-placed-never-starts",
                "batch-preempted",
                "batch-preempted-nomad",
                "fault-trials");
    }

    @Test
    void shouldWatchWaitingWorkInAQueueOnlyIfAnOverrideSaysSo() throws Exception {
        Story story = new Story()
                .job("0s", "'type':'batch','queue':'q'," + TWO)
                .add("0s", "job", "'job':'plain','type':'batch'," + TWO);

        assertEpisodes(story.until("10m", "rules: {pending: {enabled: true}}"), "since 0s, fired 10m")
                .andNoOtherRule()
                .withFields("'job':'plain'");
        assertEpisodes(
                        story.until("10m", "overrides: [{match: {job: web}, rules: {pending: {enabled: true}}}]"),
                        "since 0s, fired 10m",
                        "since 0s, fired 10m")
                .andNoOtherRule()
                .withFields("'job':'plain'", "'job':'web'");
    }

    @Test
    void shouldSaySinceWhenBatchWorkWaitsAndWhy() throws Exception {
        Story story = new Story()
                .job("0s", "'type':'batch','groups':[{'count':2}],'placementFailures':[{'message':'no GPU'}]")
                .task("1s", "0a", "starting", "'message':'key db is missing'");

        assertThat(summaries(story))
                .containsExactly(
                        "Batch job default/web has waited since 2026-03-02 10:00:00 UTC, with 1 task without a"
                                + " node and 1 task that never started on n-0a (key db is missing); placement fails: no GPU; see task 0a.");
    }
}
