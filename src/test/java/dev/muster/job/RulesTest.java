package dev.muster.job;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Output;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of the rules, one short story each. */
class RulesTest {
    private static final String TWO = "'groups':[{'count':2,'maxUnavailable':0}]";
    private static final String UPDATED = "'goal':'stop','reason':'update'";

    private static void assertRows(Output output, String stream, String... rows) {
        Fit.assertRows(stream, output.rows(stream), Story.wanted(rows));
    }

    private static void assertViolations(Output output, String... rows) {
        assertRows(output, "sla-violations", rows);
    }

    private static Story serving() {
        return new Story().job(0, TWO).task(5, "0a", "running").task(5, "1a", "running");
    }

    @Test
    void shouldNameTheNodeThatFailedAndNotThatOfTheReplacement() throws Exception {
        Output output = serving()
                .task(600, "0a", "failed", "'exitCode':137,'oomKilled':true")
                .task(601, "0b", "starting")
                .task(602, "1a", "lost")
                .until(700);

        assertViolations(
                output,
                "'summary':'default/web has 2 of 2 instances down, over its budget of 0: 1 failed on n-0a (out of memory);"
                        + " 1 lost to a node failure on n-1a.','nodes':['n-0a','n-1a'],'causes':{'failure':1,'node-failure':1}");
    }

    @Test
    void shouldNotExcuseAFailureWithinTheGrace() throws Exception {
        assertViolations(
                serving().task(10, "0a", "failed").task(11, "0b", "starting").until(100), "'since':'" + at(10) + "'");
    }

    @ParameterizedTest
    @CsvSource({"ROLLING_FORWARD, 0", "ROLLING_BACK, 0", "ROLL_FORWARD_PAUSED, 1", "ROLL_FORWARD_AWAITING_PULSE, 1"})
    void shouldExcuseAnUpdateOnlyWhileItRolls(String status, int violations) throws Exception {
        Output output = serving()
                .job(600, TWO + ",'updateStatus':'" + status + "'")
                .task(601, "0a", "killed", UPDATED)
                .task(602, "0b", "starting")
                .until(900);

        assertThat(output.rows("sla-violations"))
                .filteredOn(row -> row.get("rule").asText().equals("availability"))
                .hasSize(violations);
    }

    @Test
    void shouldNotExcuseAReplacementThatWasAlreadyUnhealthyWhenItsPredecessorStopped() throws Exception {
        Output output = serving()
                .job(600, TWO + ",'updating':true")
                .task(601, "0b", "running", "'healthy':false")
                .task(610, "0a", "killed", UPDATED)
                .until(700);

        assertViolations(output, "'since':'" + at(610) + "','causes':{'failure':1},'nodes':['n-0b']");
    }

    @Test
    void shouldGiveGraceToAJobThatIsStartedAgainAfterAFailure() throws Exception {
        Output output = serving()
                .task(600, "0a", "failed")
                .job(610, TWO + ",'stopped':true")
                .task(611, "1a", "killed", "'reason':'request'")
                .job(900, TWO)
                .task(901, "0b", "starting")
                .task(901, "1b", "starting")
                .until(1300);

        assertViolations(output, "'since':'" + at(1200) + "','causes':{'new':2,'failure':null}");
    }

    @Test
    void shouldCountGraceFromTheCreationOfAJobThatIsSeenLate() throws Exception {
        assertViolations(
                new Story()
                        .job(0, TWO + ",'created':'" + at(-3600) + "'")
                        .task(0, "0a", "running", "'restarts':57")
                        .until(100),
                "'rule':'availability','since':'" + at(0) + "'");
    }

    @Test
    void shouldNotBlameAHealthyUpdateForAnOldFailureOfATaskWithoutANumber() throws Exception {
        Story story = new Story()
                .job(0, TWO)
                .task(5, "a", "running")
                .task(5, "b", "running")
                .task(600, "a", "failed")
                .task(610, "c", "running")
                .job(900, TWO + ",'updating':true")
                .task(901, "b", "killed", UPDATED)
                .task(902, "d", "starting");

        assertViolations(story.until(1200));
        assertViolations(
                story.task(1200, "d", "failed").task(1201, "e", "starting").until(1300),
                "'since':'" + at(1200) + "','causes':{'failure':1}");
    }

    @Test
    void shouldStopDesiringAnInstanceThatAnUpdateDropsFromAJobWithoutCounts() throws Exception {
        Story story =
                new Story().task(0, "0a", "running").task(0, "1a", "running").task(600, "1a", "killed", UPDATED);

        assertRows(story.until(899), "job-stats", "'groups':{'default':{'desired':2}}");
        assertRows(story.until(900), "job-stats", "'groups':{'default':{'desired':1,'unavailable':0}}");
    }

    @Test
    void shouldCountFailuresAndRestartsOfOneInstanceTogetherButNotRestartsOnRequest() throws Exception {
        Story story = serving()
                .task(600, "0a", "running", "'restarts':1")
                .task(610, "0a", "failed", "'restarts':1")
                .task(610, "0b", "running")
                .task(620, "1a", "running", "'restarts':2")
                .task(630, "0b", "running", "'restarts':5,'reason':'restart'");

        assertViolations(story.until(640));
        assertViolations(
                story.task(650, "0b", "running", "'restarts':6,'exitCode':2").until(650),
                "'summary':'default/web is crash-looping: instance 0 crashed 3 times within 10m on n-0b (exit code 2).'");
    }

    @Test
    void shouldNameTheNodeWhereASystemJobLoops() throws Exception {
        Story story = new Story().job(0, "'type':'system','groups':[{'name':'logs'}]");
        for (int restarts = 0; restarts <= 3; restarts++) {
            story.task(restarts, "a", "running", "'group':'logs','restarts':" + restarts);
        }

        assertViolations(story.until(10), "'rule':'crash-loop','group':'logs','nodes':['n-a']");
    }

    @Test
    void shouldWatchWaitingWorkInAQueueOnlyIfAnOverrideSaysSo() throws Exception {
        Story story = new Story()
                .job(0, "'type':'batch','queue':'q'," + TWO)
                .add(0, "job", "'job':'plain','type':'batch'," + TWO);

        assertViolations(
                story.until(600, "rules: {pending: {enabled: true}}"), "'job':'plain','firedAt':'" + at(600) + "'");
        assertViolations(
                story.until(600, "overrides: [{match: {job: web}, rules: {pending: {enabled: true}}}]"),
                "'job':'plain'",
                "'job':'web'");
    }

    @ParameterizedTest
    @CsvSource({
        "succeeded, succeeded, succeeded",
        "succeeded, lost, failed",
        "failed, killed, failed",
        "succeeded, killed, failed"
    })
    void shouldTakeTheOutcomeFromTheNewestTaskOfEachInstance(String first, String second, String outcome)
            throws Exception {
        Output output = new Story()
                .task(1, "0a", "failed")
                .task(2, "0b", first)
                .task(2, "1a", second)
                .job(3, "'type':'batch','status':'dead'," + TWO)
                .until(3);

        assertRows(output, "job-stats", "'terminal':true,'runCount':3,'outcome':'" + outcome + "'");
    }

    @Test
    void shouldTakeBackTheLastFailureOfAChildThatRevives() throws Exception {
        String child = "'type':'batch','parent':'p','groups':[{}]";
        Output output = new Story()
                .add(0, "task", "'job':'first','task':'t','state':'failed'")
                .add(1, "job", "'job':'first','status':'dead'," + child)
                .task(50, "0a", "failed")
                .job(50, child + ",'status':'dead'")
                .job(51, child)
                .add(60, "job", "'job':'first','status':'dead'," + child)
                .until(70);

        assertRows(output, "parent-stats", "'running':1,'failed':1,'lastFailure':'" + at(1) + "'");
    }

    @Test
    void shouldEndAParentsAlertAtOnceWhenTheParentIsRemoved() throws Exception {
        Output output = new Story()
                .task(0, "0a", "failed")
                .job(0, "'type':'batch','parent':'p','status':'dead'")
                .add(60, "job", "'job':'p','deleted':true")
                .until(70);

        assertViolations(output, "'job':'p','firedAt':'" + at(10) + "','resolvedAt':'" + at(60) + "'");
    }

    @Test
    void shouldMissADeadSysbatchJobOnlyWhereItRan() throws Exception {
        Output output = new Story()
                .add(0, "node", "'node':'n-a'")
                .add(0, "node", "'node':'late'")
                .task(1, "a", "failed")
                .job(1, "'type':'sysbatch','status':'dead','groups':[{}]")
                .until(200);

        assertViolations(output, "'summary':'System job default/web is missing on n-a: it failed.'");
    }

    @Test
    void shouldAlertOnAnIneligibleNodeThatStillRanSomething() throws Exception {
        Output output = new Story()
                .add(0, "node", "'node':'n-a','eligible':false")
                .task(1, "a", "running")
                .task(30, "a", "lost")
                .add(30, "node", "'node':'n-a','eligible':false,'status':'disconnected'")
                .until(90, "rules: {availability: {enabled: false}}");

        assertViolations(output, "'summary':'Node n-a is disconnected; it was running 1 job: default/web.'");
    }

    @Test
    void shouldDropTheFiguresOfADeviceWhoseSampleIsOld() throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'n','devices':[{'vendor':'v','instances':['0']}]")
                .add(0, "devices", "'node':'n','stats':[{'vendor':'v','instances':{'0':{'summary':{'int':0}}}}]");

        assertRows(story.until(599), "device-stats", "'summary':'0'");
        assertRows(story.until(600), "device-stats", "'healthy':true,'summary':null,'values':null");
    }

    @Test
    void shouldNotLetARepeatedDeletionTakeTheTasksOfTheJobThatFollowedIt() throws Exception {
        Output output = new Story()
                .task(0, "0a", "running")
                .job(10, "'version':1,'deleted':true")
                .job(20, "'version':2," + TWO)
                .task(25, "0b", "running")
                .job(28, "'version':3," + TWO)
                .job(30, "'version':1,'deleted':true")
                .until(30);

        assertRows(
                output,
                "runs",
                "'task':'0a','state':'killed','ended':'" + at(10) + "'",
                "'task':'0b','state':'running'");
        assertRows(output, "job-stats", "'active':1,'finished':0");
    }

    @Test
    void shouldFindTheNewestTaskAgainAfterManyNewerOnesAreDeleted() throws Exception {
        Story story = new Story().job(0, TWO);
        IntStream.range(0, 10).forEach(i -> story.task(i, "0" + i, "failed"));
        IntStream.range(0, 8).forEach(i -> story.task(20 + i, "0" + (9 - i), "failed", "'deleted':true"));

        assertRows(story.until(30), "client-status", "'node':'n-01','status':'failed'");
    }

    @Test
    void shouldRemoveAResolvedEpisodeAfterTheRetention() throws Exception {
        Story story = serving().task(600, "0a", "failed").task(700, "0b", "running");

        assertViolations(story.until(4329, "retention: 1h"), "'resolvedAt':'" + at(730) + "'");
        assertViolations(story.until(4330, "retention: 1h"));
    }

    @Test
    void shouldLeaveNothingOfTenThousandFinishedChildren() throws Exception {
        try (Rig rig = new Rig("retention: 10m")) {
            for (int i = 0; i < 10_000; i++) {
                rig.feedAhead(Story.line(i, "task", "'job':'p/" + i + "','task':'t','node':'n','state':'succeeded'"));
                rig.feed(Story.line(i, "job", "'job':'p/" + i + "','type':'batch','parent':'p','status':'dead'"));
            }
            Fit.assertRows("parent", rig.rows("parent-stats"), Story.wanted("'succeeded':10000,'running':0"));

            rig.pass(Duration.ofMinutes(10).plusSeconds(1));

            assertThat(rig.leftovers()).containsOnly(0);
        }
    }
}
