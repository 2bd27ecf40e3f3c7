package dev.muster.job;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Output;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of the rows, one short story each. The tests of the violation rules are in {@code dev.muster.rules}. */
class RowsTest {
    private static final String TWO = "'groups':[{'count':2,'maxUnavailable':0}]";
    private static final String UPDATED = "'goal':'stop','reason':'update'";

    private static void assertRows(Output output, String stream, String... rows) {
        Fit.assertRows(stream, output.rows(stream), Story.wanted(rows));
    }

    @Test
    void shouldStopDesiringAnInstanceThatAnUpdateDropsFromAJobWithoutCounts() throws Exception {
        Story story = new Story()
                .task("0s", "0a", "running")
                .task("0s", "1a", "running")
                .task("10m", "1a", "killed", UPDATED);

        assertRows(story.until("14m59s"), "job-stats", "'groups':{'default':{'desired':2}}");
        assertRows(story.until("15m"), "job-stats", "'groups':{'default':{'desired':1,'unavailable':0}}");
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
                .task("1s", "0a", "failed")
                .task("2s", "0b", first)
                .task("2s", "1a", second)
                .job("3s", "'type':'batch','status':'dead'," + TWO)
                .until("3s");

        assertRows(output, "job-stats", "'terminal':true,'runCount':3,'outcome':'" + outcome + "'");
    }

    @Test
    void shouldTakeBackTheLastFailureOfAChildThatRevives() throws Exception {
        String child = "'type':'batch','parent':'p','groups':[{}]";
        Output output = new Story()
                .add("0s", "task", "'job':'first','task':'t','state':'failed'")
                .add("1s", "job", "'job':'first','status':'dead'," + child)
                .task("50s", "0a", "failed")
                .job("50s", child + ",'status':'dead'")
                .job("51s", child)
                .add("1m", "job", "'job':'first','status':'dead'," + child)
                .until("1m10s");

        assertRows(output, "parent-stats", "'running':1,'failed':1,'lastFailure':'" + at("1s") + "'");
    }

    @Test
    void shouldDropTheFiguresOfADeviceWhoseSampleIsOld() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n','devices':[{'vendor':'v','instances':['0']}]")
                .add("0s", "devices", "'node':'n','stats':[{'vendor':'v','instances':{'0':{'summary':{'int':0}}}}]");

        assertRows(story.until("9m59s"), "device-stats", "'summary':'0'");
        assertRows(story.until("10m"), "device-stats", "'healthy':true,'summary':null,'values':null");
    }

    @Test
    void shouldDropTheMessageFromTheNodesRowOnceATaskServesThere() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'n-0a','name':'rack-1'")
                .job("0s", "'groups':[{'count':1}]")
                .task("5s", "0a", "running")
                .task("10m", "0a", "failed", "'message':'disk 100% full','exitCode':2,'nextTry':'" + at("15m") + "'");
        Fit.assertRows(
                "down",
                story.until("11m40s").rows("client-status"),
                Story.wanted("'message':'disk 100% full','nextTry':'" + at("15m") + "'"));

        Output after = story.add("15m", "task", "'job':'web','task':'0b','instance':0,'node':'n-0a','state':'running'")
                .until("16m40s");
        Fit.assertRows("back", after.rows("client-status"), Story.wanted("'message':null,'nextTry':null"));
    }

    @Test
    void shouldNotLetARepeatedDeletionTakeTheTasksOfTheJobThatFollowedIt() throws Exception {
        Output output = new Story()
                .task("0s", "0a", "running")
                .job("10s", "'version':1,'deleted':true")
                .job("20s", "'version':2," + TWO)
                .task("25s", "0b", "running")
                .job("28s", "'version':3," + TWO)
                .job("30s", "'version':1,'deleted':true")
                .until("30s");

        assertRows(
                output,
                "runs",
                "'task':'0a','state':'killed','ended':'" + at("10s") + "'",
                "'task':'0b','state':'running'");
        assertRows(output, "job-stats", "'active':1,'finished':0");
    }

    @Test
    void shouldFindTheNewestTaskAgainAfterManyNewerOnesAreDeleted() throws Exception {
        Story story = new Story().job("0s", TWO);
        IntStream.range(0, 10).forEach(i -> story.task(i, "0" + i, "failed"));
        IntStream.range(0, 8).forEach(i -> story.task(20 + i, "0" + (9 - i), "failed", "'deleted':true"));

        assertRows(story.until("30s"), "client-status", "'node':'n-01','status':'failed'");
    }

    @Test
    void shouldRemoveAResolvedEpisodeAfterTheRetention() throws Exception {
        Story story = new Story()
                .job("0s", TWO)
                .task("5s", "0a", "running")
                .task("5s", "1a", "running")
                .task("10m", "0a", "failed")
                .task("11m40s", "0b", "running");

        assertRows(story.until("1h12m9s", "retention: 1h"), "sla-violations", "'resolvedAt':'" + at("12m10s") + "'");
        assertRows(story.until("1h12m10s", "retention: 1h"), "sla-violations");
    }

    @Test
    @Tag("slow")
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
