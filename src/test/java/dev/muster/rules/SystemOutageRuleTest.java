package dev.muster.rules;

import dev.muster.job.Story;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A system job serves nowhere, or is missing on more nodes than its budget allows. */
class SystemOutageRuleTest extends RuleTest {
    private static final String DRAINED = "'eligible':false";
    private static final String SHUT_DOWN = DRAINED + ",'status':'down'";

    SystemOutageRuleTest() {
        super("system-outage", "system-job-all-drained");
    }

    private static String system(String group) {
        return "'type':'system','groups':[{" + group + "}]";
    }

    /** The job {@code web} serves on each node {@code n-ID}, in the task {@code ID}. */
    private static Story servingOn(String group, String... ids) {
        Story story = new Story().job("0s", system(group));
        for (String id : ids) {
            node(story, "0s", id, "'eligible':true").task("0s", id, "running");
        }
        return story;
    }

    private static Story node(Story story, String time, String id, String fields) {
        return story.add(time, "node", "'node':'n-" + id + "'," + fields);
    }

    private static Story drain(Story story, String time, String... ids) {
        for (String id : ids) {
            node(story, time, id, DRAINED).task(time, id, "killed", "'reason':'maintenance'");
        }
        return story;
    }

    private static Story replace(Story story, String time, String id, String state) {
        return story.add(time, "task", "'job':'web','task':'%s2','node':'n-%1$s','state':'%s'".formatted(id, state));
    }

    @Test
    void shouldPageWhenTheLastNodeIsDrainedAndHoldUntilItServesAgain() throws Exception {
        Story story = drain(drain(servingOn("", "a", "b"), "1m", "a"), "10m", "b");
        node(story, "15m", "a", SHUT_DOWN);
        node(story, "15m", "b", SHUT_DOWN);
        node(story, "20m", "c", "'eligible':true");
        replace(story, "22m", "c", "running");

        assertEpisodes(story.until("30m"), "since 10m, fired 11m, until 22m, resolved 22m30s")
                .andNoOtherRule()
                .withSummary(
                        "System job default/web serves nowhere since 2026-03-02 10:10:00 UTC (n-a and n-b): 2 nodes drained.");
    }

    @Test
    void shouldPageWhenItsNodesAreLost() throws Exception {
        Story story = servingOn("", "a");
        node(story, "10m", "a", "'status':'down'");

        assertEpisodes(story.until("30m"), "since 10m, fired 11m");
    }

    @Test
    void shouldNotPageForAPoolThatRetiresOrWhileItsNextNodeJoins() throws Exception {
        Story story = servingOn("", "a", "b");
        for (String id : List.of("a", "b")) {
            node(story, "10m", id, DRAINED + ",'retiring':true").task("10m", id, "killed", "'reason':'maintenance'");
        }
        node(story, "1h", "c", "'eligible':true");

        assertNoEpisode(story.until("1h4m"));
        assertEpisodes(story.until("2h"), "since 1h5m, fired 1h6m");
    }

    @Test
    void shouldNotPageForAJobThatHasNeitherServedNorFailed() throws Exception {
        Story story = node(new Story().job("0s", system("")), "0s", "a", "'eligible':true")
                .task("1s", "a", "starting");

        assertNoEpisode(story.until("1h"));
        assertEpisodes(story.task("2m", "a", "failed").until("1h"), "since 2m, fired 3m");
    }

    @Test
    void shouldGiveAJobThatIsStartedAgainItsGrace() throws Exception {
        Story story = servingOn("", "a")
                .job("10m", system("") + ",'stopped':true")
                .task("10m", "a", "killed", "'reason':'request'")
                .job("20m", system(""));

        assertEpisodes(story.until("1h"), "since 25m, fired 26m");
    }

    @Test
    void shouldLetANodesOwnAgentGoWithItUntilTheNodeIsOverdue() throws Exception {
        String atOnce = "rules: {system-outage: {for: 0s}}";
        Story patched = node(drain(servingOn("", "a"), "10m", "a"), "20m", "a", SHUT_DOWN);
        assertEpisodes(patched.until("2h", atOnce), "since 1h20m, fired 1h20m");

        node(node(patched, "25m", "a", DRAINED), "26m", "a", "'eligible':true");
        assertEpisodes(patched.until("2h", atOnce), "since 31m, fired 31m");
        assertNoEpisode(replace(patched, "28m", "a", "running").until("2h", atOnce));
    }

    @Test
    void shouldHoldTheOnlyNodeToABudgetThatTheJobSets() throws Exception {
        assertEpisodes(drain(servingOn("'maxUnavailable':1", "a"), "10m", "a").until("30m"), "since 10m, fired 11m");
    }

    @Test
    void shouldCountDrainedAndShutDownNodesAgainstTheBudget() throws Exception {
        Story story =
                node(drain(servingOn("'maxUnavailable':1", "a", "b", "c", "d"), "10m", "a"), "12m", "a", SHUT_DOWN);

        assertEpisodes(drain(story, "20m", "b").until("30m"), "since 20m, fired 21m")
                .withFields("'desired':4,'available':2,'unavailable':2,'maxUnavailable':1,'severity':'critical'");
    }

    @Test
    void shouldSpendNoBudgetOnLostNodesNorWhileTheyReturn() throws Exception {
        Story story = servingOn("'maxUnavailable':0", "a", "b");
        node(story, "10m", "a", "'status':'down'").task("10m", "a", "lost");
        node(story, "20m", "a", "'status':'ready'");

        assertEpisodes(story.until("1h"), "since 25m, fired 26m");
    }

    @Test
    void shouldTakeTheBudgetFromAnOverrideUnlessTheJobHasItsOwn() throws Exception {
        String strict = "overrides: [{match: {job: web}, rules: {system-outage: {maxUnavailable: 0}}}]";

        assertEpisodes(drain(servingOn("", "a", "b"), "10m", "a").until("30m", strict), "since 10m, fired 11m");
        assertNoEpisode(drain(servingOn("'maxUnavailable':'none'", "a", "b"), "10m", "a", "b")
                .until("30m", strict));
    }

    @Test
    void shouldExcuseAnUpdateOnlyForTheOutageGraceWhileNothingServes() throws Exception {
        Story story =
                servingOn("'maxUnavailable':0", "a", "b").job("10m", system("'maxUnavailable':0") + ",'updating':true");
        replace(story.task("10m", "a", "killed", UPDATED), "10m", "a", "starting");
        assertEpisodes(story.until("1h"), "since 20m, fired 21m");

        replace(story.task("11m", "b", "killed", UPDATED), "11m", "b", "starting");
        assertEpisodes(story.until("1h"), "since 13m, fired 14m").withFields("'downSince':'" + Story.at("10m") + "'");
    }

    @Test
    void shouldNotTakeAPoolThatHasShrunkToOneNodeForThatNodesAgentUntilTheRetentionHasPassed() throws Exception {
        Supplier<Story> shrunk = () -> node(drain(servingOn("", "a", "b"), "10m", "b"), "11m", "b", "'deleted':true");

        assertEpisodes(drain(shrunk.get(), "1h", "a").until("3d"), "since 1h, fired 1h1m");
        assertNoEpisode(drain(shrunk.get(), "1d1h", "a").until("3d"));
    }

    @Test
    void shouldExcuseAnAgentsDrainedNodeWhileItsSuccessorJoins() throws Exception {
        Story story = node(drain(servingOn("", "a"), "10m", "a"), "12m", "b", "'eligible':true");

        assertNoEpisode(replace(story, "14m", "b", "running").until("1h"));
    }

    @Test
    void shouldKnowFromItsStoppedTasksWhetherADrainedJobHadRun() throws Exception {
        Story starting = new Story().job("0s", system(""));
        Story listed = new Story().job("0s", system(""));
        for (String id : List.of("a", "b")) {
            node(starting, "0s", id, "'eligible':true").task("0s", id, "starting");
            node(listed, "0s", id, DRAINED).task("0s", id, "killed", "'started':'" + Story.at(-60) + "'");
        }

        assertNoEpisode(drain(starting, "1m", "a", "b").until("1h"));
        assertEpisodes(listed.until("1h"), "since 0s, fired 1m");
    }

    @Test
    void shouldPageWhenAReleaseRenamesTheGroupAndNeverStarts() throws Exception {
        Story story = servingOn("", "a").job("10m", system("'name':'other'")).task("10m", "a", "killed", UPDATED);

        assertEpisodes(story.until("1h"), "since 15m, fired 16m");
    }

    @Test
    void shouldPageForACrashOnRetiringNodesThatStillTakeWork() throws Exception {
        Story story = node(servingOn("", "a"), "1m", "a", "'retiring':true").task("10m", "a", "failed");

        assertEpisodes(story.until("1h"), "since 10m, fired 11m");
    }
}
