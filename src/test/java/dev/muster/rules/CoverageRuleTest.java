package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/**
 * A system or sysbatch job is missing on a node where it is expected.
 *
 * <p>{@code SimulationTest} hunts for further cases, {@code ConstraintsTest} says where a job is expected, and {@code
 * ServiceChecksTest} has the case of a failing check.
 */
class CoverageRuleTest extends RuleTest {
    CoverageRuleTest() {
        super(
                "coverage",
                "deletion-stays",
                "docker-dead-node-ready",
                "driver-day",
                "fault-trials",
                "ineligible-resolves-coverage",
                "nodes-join-and-leave",
                "not-expected-here",
                "sysbatch-late-node",
                "system-host-volume",
                "system-job-half-dead",
                "system-update-slow-start",
                "unplaced-and-node-down");
    }

    private static Story agent() {
        return new Story()
                .add("0s", "node", "'node':'n'")
                .job("0s", "'type':'system'")
                .add("0s", "task", "'job':'web','task':'a','node':'n','state':'running'");
    }

    @Test
    void shouldNotMissASystemTaskThatIsSlowToStopOnADrainedNode() throws Exception {
        Story story = agent().add("1m40s", "node", "'node':'n','eligible':false")
                .add("1m40s", "task", "'job':'web','task':'a','node':'n','state':'stopping','reason':'maintenance'");

        assertNoEpisode(story.until("16m40s")).andNoOtherRule();
    }

    @Test
    void shouldNotRenewTheExcuseOfASystemTaskByADrain() throws Exception {
        Story story = agent().job("1m40s", "'type':'system','updating':true")
                .add("1m40s", "task", "'job':'web','task':'a','node':'n','state':'killed'," + UPDATED)
                .add("1m40s", "task", "'job':'web','task':'b','node':'n','state':'starting'")
                .add("10m", "node", "'node':'n','draining':true")
                .add("10m1s", "node", "'node':'n'");

        assertEpisodes(story.until("16m40s"), "since 11m40s, fired 13m40s");
    }

    @Test
    void shouldMissADeadSysbatchJobOnlyWhereItRan() throws Exception {
        Output output = new Story()
                .add("0s", "node", "'node':'n-a'")
                .add("0s", "node", "'node':'late'")
                .task("1s", "a", "failed")
                .job("1s", "'type':'sysbatch','status':'dead','groups':[{}]")
                .until("3m20s");

        assertEpisodes(output, "since 1s, fired 2m1s")
                .andNoOtherRule()
                .withSummary("System job default/web is missing on n-a: it failed; see task a.");
    }

    @Test
    void shouldEndACoverageEpisodeWhenNewMetaTurnsTheRuleOff() throws Exception {
        Output output = new Story()
                .add("0s", "node", "'node':'n'")
                .job("0s", "'type':'system'")
                .job("3m20s", "'type':'system','meta':{'stage':'test'}")
                .until("3m21s", "overrides: [{match: {meta: {stage: test}}, rules: {coverage: {enabled: false}}}]");

        assertEpisodes(output, "since 0s, fired 2m, until 3m20s, resolved 3m20s")
                .andNoOtherRule()
                .withFields("'state':'resolved'");
    }

    @Test
    void shouldTellASystemTaskThatCrashedUnseenFromOneThatHasNotStarted() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n-a'")
                .add("0s", "node", "'node':'n-b'")
                .add("0s", "node", "'node':'n-c'")
                .job("0s", "'type':'system','placementFailures':[{'node':'n-c','message':'no room'}]")
                .task("0s", "a", "starting", "'restarts':4,'message':'bad flag'")
                .task("0s", "b", "starting", "'message':'pulling'");

        assertThat(summaries(story))
                .containsExactlyInAnyOrder(
                        "System job default/web is missing on n-a: it crashed and has not come back (bad flag); see task a.",
                        "System job default/web is missing on n-b: it has not started (pulling); see task b.",
                        "System job default/web is missing on n-c: it is not placed there (no room).");
    }

    @Test
    void shouldExpectAFailedJobOnAnIneligibleNodeForAsLongAsOtherWorkIsThere() throws Exception {
        String work = "'job':'db','task':'d','node':'n','state':";
        Story story = agent().add("1s", "task", work + "'running'")
                .add("10m", "task", "'job':'web','task':'a','node':'n','state':'failed'")
                .add("20m", "node", "'node':'n','eligible':false")
                .add("30m", "task", "'job':'web','task':'a','deleted':true")
                .add("40m", "task", work + "'killed','reason':'request'");

        assertEpisodes(story.until("1h"), "since 10m, fired 12m, until 40m, resolved 40m30s");
    }
}
