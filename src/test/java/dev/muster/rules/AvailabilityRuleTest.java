package dev.muster.rules;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Fit;
import dev.muster.job.Rig;
import dev.muster.job.Story;
import dev.muster.testing.Output;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A service misses more instances without an excuse than its budget allows.
 *
 * <p>{@code SimulationTest} hunts for further cases, {@code ServiceChecksTest} has those of service checks, and {@code
 * FutureTimeTest} those of a wrong clock.
 */
class AvailabilityRuleTest extends RuleTest {
    private static final String TWO = "'groups':[{'count':2,'maxUnavailable':0}]";
    private static final String REQUESTED = "'goal':'stop','reason':'request'";

    AvailabilityRuleTest() {
        super(
                "availability",
                "autoscaler-renews-grace",
                "canaries-mask-outage",
                "canary-sibling",
                "counts-after-churn",
                "duplicate-indexes",
                "failures-then-recovery",
                "fault-trials",
                "flapping",
                "four-ordinary",
                "generous-budget",
                "input-ends-early",
                "job-removed",
                "late-healthy",
                "last-ready-instance",
                "overrides-and-budgets",
                "peloton-without-sla",
                "recording-begins-mid-batch",
                "secret-in-url-path",
                "template-restarts-all",
                "update-takes-all-down",
                "paused-task",
                "peloton-listed-batch",
                "rolling-updates",
                "scale-down-and-stop",
                "scale-up-grace",
                "stop-or-purge",
                "task-before-job",
                "unhealthy-before-start",
                "update-never-ends",
                "wait-boundary");
    }

    private static String count(int count) {
        return "'groups':[{'count':" + count + ",'maxUnavailable':0}]";
    }

    private static Story serving() {
        return new Story().job("0s", TWO).task("5s", "0a", "running").task("5s", "1a", "running");
    }

    // Grace

    @Test
    void shouldNotExcuseAFailureWithinTheGrace() throws Exception {
        Story story = serving().task("10s", "0a", "failed").task("11s", "0b", "starting");

        assertEpisodes(story.until("1m40s"), "since 10s, fired 1m10s").andNoOtherRule();
    }

    @Test
    void shouldGiveGraceToAJobThatIsStartedAgainAfterAFailure() throws Exception {
        Output output = serving()
                .task("10m", "0a", "failed")
                .job("10m10s", TWO + ",'stopped':true")
                .task("10m11s", "1a", "killed", "'reason':'request'")
                .job("15m", TWO)
                .task("15m1s", "0b", "starting")
                .task("15m1s", "1b", "starting")
                .until("21m40s");

        assertEpisodes(output, "since 20m, fired 21m").andNoOtherRule().withFields("'causes':{'new':2,'failure':null}");
    }

    @Test
    void shouldCountGraceFromTheCreationOfAJobThatIsSeenLate() throws Exception {
        Story story = new Story()
                .job("0s", TWO + ",'created':'" + at("-1h") + "'")
                .task("0s", "0a", "running", "'restarts':57");

        assertEpisodes(story.until("1m40s"), "since 0s, fired 1m").andNoOtherRule();
    }

    @Test
    void shouldGiveGraceToAScaleUpThatTakesANumberWhichATwinHadLeftUnused() throws Exception {
        Story story = new Story()
                .job("0s", count(3))
                .task("5s", "0a", "running")
                .task("5s", "0b", "running")
                .task("5s", "1a", "running")
                .job("10m", count(2))
                .task("10m", "1a", "stopping", REQUESTED)
                .job("33m20s", count(3))
                .task("33m20s", "1b", "starting");

        assertEpisodes(story.until("40m"), "since 38m20s, fired 39m20s").andNoOtherRule();
    }

    // Twins

    private static Story twinsInAnUpdate() {
        return new Story()
                .job("0s", TWO)
                .task("5s", "0a", "running")
                .task("5s", "0b", "running")
                .job("10m", TWO + ",'updating':true");
    }

    /** Without {@code previous} the two histories are one input, and the new tasks are paired in their order. */
    @ParameterizedTest
    @CsvSource({"0b, 0a, 20m, 21m", "0a, 0b, 25m, 26m", ",, 20m, 21m"})
    void shouldTimeEachTwinFromTheTaskThatItReplaces(String ofServing, String ofStuck, String since, String fired)
            throws Exception {
        Story story = twinsInAnUpdate()
                .task("10m", "0a", "stopping", UPDATED)
                .task("15m", "0b", "stopping", UPDATED)
                .task("15m10s", "0c", "starting", previous(ofServing))
                .task("15m10s", "0d", "starting", previous(ofStuck))
                .task("16m", "0c", "running", previous(ofServing));

        assertEpisodes(story.until("30m"), "since " + since + ", fired " + fired);
    }

    private static String previous(String task) {
        return task == null ? "'previous':null" : "'previous':'" + task + "'";
    }

    @Test
    void shouldKeepATwinsFaultWhenTheOtherServesAgain() throws Exception {
        Story story = twinsInAnUpdate()
                .task("10m", "0a", "killed", UPDATED)
                .task("10m", "0c", "starting", previous("0a"))
                .task("10m", "0b", "killed", UPDATED)
                .task("10m", "0d", "starting", previous("0b"))
                .task("10m5s", "0d", "lost", previous("0b"))
                .task("10m5s", "0e", "starting", previous("0d"))
                .task("10m20s", "0c", "running", previous("0a"));

        assertEpisodes(story.until("12m"), "since 10m5s, fired 11m5s").withFields("'causes':{'node-failure':1}");
    }

    @Test
    void shouldGiveGraceToAScaleUpThatPassesOverAnEarlierInstancesNumber() throws Exception {
        Story story = new Story().job("0s", count(4));
        Stream.of("0a", "0b", "1a", "2a").forEach(task -> story.task("5s", task, "running"));
        story.job("10m", count(2))
                .task("10m", "1a", "killed", REQUESTED)
                .task("10m", "2a", "killed", REQUESTED)
                .job("30m", count(3))
                .task("30m1s", "1b", "starting");

        assertEpisodes(story.until("40m"), "since 35m, fired 36m");
    }

    // The excuse of a rolling update

    @ParameterizedTest
    @CsvSource({"ROLLING_FORWARD, 0", "ROLLING_BACK, 0", "ROLL_FORWARD_PAUSED, 1", "ROLL_FORWARD_AWAITING_PULSE, 1"})
    void shouldExcuseAnUpdateOnlyWhileItRolls(String status, int violations) throws Exception {
        Output output = serving()
                .job("10m", TWO + ",'updateStatus':'" + status + "'")
                .task("10m1s", "0a", "killed", UPDATED)
                .task("10m2s", "0b", "starting")
                .until("15m");

        assertThat(output.rows("sla-violations"))
                .filteredOn(row -> row.get("rule").asText().equals("availability"))
                .hasSize(violations);
    }

    @Test
    void shouldNotExcuseAReplacementThatWasAlreadyUnhealthyWhenItsPredecessorStopped() throws Exception {
        Output output = serving()
                .job("10m", TWO + ",'updating':true")
                .task("10m1s", "0b", "running", "'healthy':false")
                .task("10m10s", "0a", "killed", UPDATED)
                .until("11m40s");

        assertEpisodes(output, "since 10m10s, fired 11m10s")
                .andNoOtherRule()
                .withFields("'causes':{'failure':1},'nodes':['n-0b']");
    }

    @Test
    void shouldNotBlameAHealthyUpdateForAnOldFailureOfATaskWithoutANumber() throws Exception {
        Story story = new Story()
                .job("0s", TWO)
                .task("5s", "a", "running")
                .task("5s", "b", "running")
                .task("10m", "a", "failed")
                .task("10m10s", "c", "running")
                .job("15m", TWO + ",'updating':true")
                .task("15m1s", "b", "killed", UPDATED)
                .task("15m2s", "d", "starting");

        assertNoEpisode(story.until("20m")).andNoOtherRule();

        story.task("20m", "d", "failed").task("20m1s", "e", "starting");
        assertEpisodes(story.until("21m40s"), "since 20m, fired 21m")
                .andNoOtherRule()
                .withFields("'causes':{'failure':1}");
    }

    @Test
    void shouldNotBlameAnUpdateForTheLossOfATaskThatItHadStopped() throws Exception {
        Story story = new Story()
                .job("0s", count(1))
                .task("5s", "0a", "running")
                .job("10m", count(1) + ",'updating':true")
                .task("10m1s", "0a", "stopping", UPDATED)
                .task("10m1s", "0b", "starting")
                .task("10m2s", "0a", "lost", "'goal':'stop'");

        assertNoEpisode(story.until("20m", "rules: {availability: {outageGrace: 10m}}"))
                .andNoOtherRule();
    }

    @Test
    void shouldNotRenewAnExcuseWhileAScaleDownMakesTheGroupCompleteForAMoment() throws Exception {
        Story story = new Story()
                .job("0s", count(2))
                .task("5s", "0a", "running")
                .task("5s", "1a", "running")
                .job("10m", count(2) + ",'updating':true")
                .task("10m", "0a", "killed", UPDATED)
                .task("10m", "0b", "starting")
                .job("18m20s", count(1) + ",'updating':true")
                .task("18m21s", "1a", "killed", REQUESTED);

        assertEpisodes(story.until("21m40s"), "since 20m, fired 21m").andNoOtherRule();
    }

    // What a violation says of why, where and when

    private static Story failed(String nextTry) {
        return new Story()
                .add("0s", "node", "'node':'n-0a','name':'rack-1'")
                .job("0s", "'groups':[{'count':1}]")
                .task("5s", "0a", "running")
                .task("10m", "0a", "failed", "'message':'disk 100% full','exitCode':2,'nextTry':'" + at(nextTry) + "'");
    }

    @Test
    void shouldNameTheNodeThatFailedAndNotThatOfTheReplacement() throws Exception {
        Output output = serving()
                .task("10m", "0a", "failed", "'exitCode':137,'oomKilled':true")
                .task("10m1s", "0b", "starting")
                .task("10m2s", "1a", "lost")
                .until("11m40s");

        assertEpisodes(output, "since 10m, fired 11m")
                .andNoOtherRule()
                .withSummary(
                        "default/web has 2 of 2 instances down since 2026-03-02 10:10:00 UTC, over its budget of 0: 1 failed on n-0a (out of memory);"
                                + " 1 lost to a node failure on n-1a; see task 0a.")
                .withFields("'nodes':['n-0a','n-1a'],'causes':{'failure':1,'node-failure':1}");
    }

    @ParameterizedTest
    @CsvSource({
        "lost lost running running, node-failure",
        "failed lost running running, node-failure",
        "failed failed running running, failure",
        "failed failed lost lost, failure",
        "lost lost pending pending, node-failure",
        "pending pending pending pending, new"
    })
    void shouldBlameNodesOnlyIfTheirLossBrokeTheBudget(String states, String cause) throws Exception {
        Story story = new Story().job("0s", "'groups':[{'count':4}]");
        List<String> each = List.of(states.split(" "));
        for (int instance = 0; instance < each.size(); instance++) {
            story.task("1s", String.valueOf(instance), each.get(instance));
        }

        assertThat(story.until("6m40s").rows("sla-violations", "rule", "availability"))
                .extracting(row -> row.path("cause").asText())
                .containsExactly(cause);
    }

    @Test
    void shouldGiveTheMessageTheNodesNameAndTheTimeOfTheNextTry() throws Exception {
        assertThat(summaries(failed("15m")))
                .singleElement()
                .asString()
                .endsWith(
                        "1 failed on rack-1 (disk 100% full; exit code 2; next try at 2026-03-02 10:15:00 UTC); see task 0a.");
    }

    @Test
    void shouldNameTheTaskThatDoesNotComeUpAndNotTheOneThatAnUpdateStopped() throws Exception {
        Story story = new Story()
                .job("0s", "'groups':[{'count':1}]")
                .task("1s", "0a", "running")
                .job("10m", "'groups':[{'count':1}],'specVersion':1,'updating':true")
                .task("10m", "0a", "killed", UPDATED)
                .task("10m", "0b", "starting");

        assertThat(summaries(story)).singleElement().asString().endsWith("; see task 0b.");
    }

    @Test
    void shouldNotPromiseATryThatIsPast() throws Exception {
        Story story =
                failed("10m10s").job("10m10s", "'groups':[{'count':1}],'placementFailures':[{'message':'no room'}]");

        assertThat(summaries(story))
                .singleElement()
                .asString()
                .endsWith("(disk 100% full; exit code 2); placement fails: no room; see task 0a.");
    }

    @Test
    void shouldKeepNodeNamesAcrossARestore() throws Exception {
        try (Rig rig = new Rig("")) {
            List<String> lines = failed("15m").lines();
            rig.feed(lines.get(0));
            rig.restore(config -> config);
            for (String line : lines.subList(1, lines.size())) {
                rig.feed(line);
            }
            rig.feed(Story.line("16m40s", "heartbeat", ""));
            rig.end();

            Fit.assertRows("violations", rig.rows("sla-violations"), Story.wanted("'nodes':['rack-1']"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        // The healthy deadline in seconds, how long the last task took to serve, and when the excuse ends.
        "0,   ,    12m",
        "300, ,    15m",
        "300, 10s, 12m",
        "0,   3m,  16m",
        "0,   9m,  20m"
    })
    void shouldGiveAGroupOfOneTheTimeThatItsReleasesTake(int deadline, String took, String ends) throws Exception {
        String one = "'groups':[{'healthyDeadline':" + deadline + "}]";
        Story story = new Story().job("0s", one);
        if (took != null) {
            story.task("0s", "0a", "starting");
        }
        story.task(took == null ? "0s" : took, "0a", "running")
                .job("10m", one + ",'updating':true")
                .task("10m", "0a", "killed", UPDATED)
                .task("10m", "0b", "starting");

        assertEpisodes(
                        story.until("1h", "rules: {availability: {for: 0s, grace: 9m30s}}"),
                        "since %s, fired %1$s".formatted(ends))
                .withFields("'downSince':'" + Story.at("10m") + "'");
    }

    @Test
    void shouldSayThatAPersonMustActOnceTheSchedulerHasGivenUp() throws Exception {
        Story story = new Story()
                .job("0s", count(1))
                .task("1s", "0a", "running")
                .task("10m", "0a", "failed", "'abandoned':true");

        Output output = story.until("3d");
        assertEpisodes(output, "since 10m, fired 11m")
                .withFields("'summary':'~not try 1 instance again, so a person must act'");
        Fit.assertRows("job", output.rows("job-stats"), Story.wanted("'groups':{'default':{'abandoned':1}}"));
    }

    @Test
    void shouldTakeASuccessForFinishedWorkUntilTheJobIsKnownToBeAService() throws Exception {
        Story story = new Story().task("0s", "0a", "running").task("10m", "0a", "succeeded");

        assertNoEpisode(story.until("1h")).andNoOtherRule();
        assertEpisodes(story.job("20m", count(1)).until("1h"), "since 25m, fired 26m");
    }
}
