package dev.muster.rules;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/** A node is down, is disconnected or flaps. */
class NodeDownRuleTest extends RuleTest {
    NodeDownRuleTest() {
        super("node-down", "drained-with-system-jobs", "lost-before-down", "node-flaps", "unplaced-and-node-down");
    }

    @Test
    void shouldAlertOnAnIneligibleNodeThatStillRanSomething() throws Exception {
        Output output = new Story()
                .add("0s", "node", "'node':'n-a','eligible':false")
                .task("1s", "a", "running")
                .task("30s", "a", "lost")
                .add("30s", "node", "'node':'n-a','eligible':false,'status':'disconnected'")
                .until("1m30s", "rules: {availability: {enabled: false}}");

        assertEpisodes(output, "since 30s, fired 1m30s")
                .andNoOtherRule()
                .withSummary("Node n-a is disconnected; it was running 1 job: default/web.");
    }
}
