package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node is down, is disconnected or flaps. */
class NodeDownRuleTest extends RuleTest {
    NodeDownRuleTest() {
        super(
                "node-down",
                "drained-node-ended-mid-shutdown",
                "drained-with-system-jobs",
                "lost-before-down",
                "node-flaps",
                "node-rebuilt-same-name",
                "patched-node-never-returns",
                "unplaced-and-node-down");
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

    private static Story switchedOffAtTenMinutes(String fields) {
        return new Story()
                .add("0s", "node", "'node':'n','eligible':false" + fields)
                .add("10m", "node", "'node':'n','eligible':false,'status':'down'" + fields);
    }

    @Test
    void shouldEndTheExcuseOfAPlannedShutdownUnlessTheNodeIsRetiring() throws Exception {
        assertEpisodes(switchedOffAtTenMinutes("").until("2h"), "since 1h10m, fired 1h11m")
                .withFields(
                        "'downSince':'" + Story.at("10m") + "','summary':'~not come back from its planned shutdown'");
        assertNoEpisode(switchedOffAtTenMinutes(",'retiring':true").until("9h"));
        assertNoEpisode(switchedOffAtTenMinutes("").until("9h", "rules: {node-down: {shutdownGrace: none}}"));
    }

    @ParameterizedTest
    @CsvSource({"3600, true, 1", "3600, false, 1", "30, true, 0", "0, true, 0"})
    void shouldTakeNoShutdownForPlannedThatCutsAKillTimeoutShort(int timeout, boolean reportedLost, int episodes)
            throws Exception {
        String stopped = "'goal':'stop','reason':'maintenance','killTimeout':" + timeout;
        Story story = new Story()
                .add("0s", "node", "'node':'n-a','eligible':false")
                .task("0s", "a", "running")
                .task("5m", "a", "stopping", stopped);
        if (reportedLost) {
            story.task("6m", "a", "lost", stopped);
        }
        story.add("6m1s", "node", "'node':'n-a','eligible':false,'status':'down'");

        assertThat(story.until("30m").rows("sla-violations", "rule", "node-down"))
                .hasSize(episodes);
    }

    private static String node(String id, String datacenter, String status) {
        return "'node':'%s','name':'rack-1','datacenter':'%s','status':'%s'".formatted(id, datacenter, status);
    }

    @Test
    void shouldEndTheAlertOfANodeThatWasRebuilt() throws Exception {
        Output output = new Story()
                .add("0s", "node", node("old", "dc1", "ready"))
                .add("1h", "node", node("old", "dc1", "down"))
                .add("1h10m", "node", node("new", "dc1", "initializing"))
                .add("1h11m", "node", node("new", "dc1", "ready"))
                .until("2h");

        assertEpisodes(output, "since 1h, fired 1h1m, until 1h11m, resolved 1h11m");
        assertThat(output.rows("node-status", "replacedBy", "new")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"55m, dc1, 0", "54m59s, dc1, 1", "59m, dc2, 1"})
    void shouldTakeANamesakeForTheRebuiltNodeOnlyIfItIsNewAndInTheSameDatacenter(
            String joins, String datacenter, int episodes) throws Exception {
        Output output = new Story()
                .add("0s", "node", node("old", "dc1", "ready"))
                .add(joins, "node", node("new", datacenter, "ready"))
                .add("1h", "node", node("old", "dc1", "down"))
                .until("2h");

        assertThat(output.rows("sla-violations")).hasSize(episodes);
    }

    @Test
    void shouldAlertAgainOnAReplacedNodeThatComesBackAndDies() throws Exception {
        Output output = new Story()
                .add("0s", "node", node("old", "dc1", "down"))
                .add("10s", "node", node("new", "dc1", "ready"))
                .add("10m", "node", node("old", "dc1", "ready"))
                .add("1h", "node", node("old", "dc1", "down"))
                .until("2h");

        assertEpisodes(output, "since 1h, fired 1h1m");
    }

    @Test
    void shouldHoldWhileANodeThatWasDownHangsInItsStart() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n'")
                .add("10m", "node", "'node':'n','status':'down'")
                .add("20m", "node", "'node':'n','status':'initializing'")
                .add("1h", "node", "'node':'n'");

        assertEpisodes(story.until("2h"), "since 10m, fired 11m, until 1h, resolved 1h30s");
    }
}
