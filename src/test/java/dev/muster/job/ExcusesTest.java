package dev.muster.job;

import static dev.muster.job.Story.at;

import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/** When an excuse starts and ends, in the orders of events that are easy to get wrong. */
class ExcusesTest {
    private static final String UPDATED = "'goal':'stop','reason':'update'";
    private static final String REQUESTED = "'goal':'stop','reason':'request'";

    private static void assertViolations(Output output, String... rows) {
        Fit.assertRows("sla-violations", output.rows("sla-violations"), Story.wanted(rows));
    }

    private static String count(int count) {
        return "'groups':[{'count':" + count + ",'maxUnavailable':0}]";
    }

    private static Story agent() {
        return new Story()
                .add(0, "node", "'node':'n'")
                .job(0, "'type':'system'")
                .add(0, "task", "'job':'web','task':'a','node':'n','state':'running'");
    }

    @Test
    void shouldNotMissASystemTaskThatIsSlowToStopOnADrainedNode() throws Exception {
        Story story = agent().add(100, "node", "'node':'n','eligible':false")
                .add(100, "task", "'job':'web','task':'a','node':'n','state':'stopping','reason':'maintenance'");

        assertViolations(story.until(1000));
    }

    @Test
    void shouldNotRenewTheExcuseOfASystemTaskByADrain() throws Exception {
        Story story = agent().job(100, "'type':'system','updating':true")
                .add(100, "task", "'job':'web','task':'a','node':'n','state':'killed'," + UPDATED)
                .add(100, "task", "'job':'web','task':'b','node':'n','state':'starting'")
                .add(600, "node", "'node':'n','draining':true")
                .add(601, "node", "'node':'n'");

        assertViolations(story.until(1000), "'rule':'coverage','since':'" + at(700) + "'");
    }

    @Test
    void shouldNotBlameAnUpdateForTheLossOfATaskThatItHadStopped() throws Exception {
        Story story = new Story()
                .job(0, count(1))
                .task(5, "0a", "running")
                .job(600, count(1) + ",'updating':true")
                .task(601, "0a", "stopping", UPDATED)
                .task(601, "0b", "starting")
                .task(602, "0a", "lost", "'goal':'stop'");

        assertViolations(story.until(1200));
    }

    @Test
    void shouldNotRenewAnExcuseWhileAScaleDownMakesTheGroupCompleteForAMoment() throws Exception {
        Story story = new Story()
                .job(0, count(2))
                .task(5, "0a", "running")
                .task(5, "1a", "running")
                .job(600, count(2) + ",'updating':true")
                .task(600, "0a", "killed", UPDATED)
                .task(600, "0b", "starting")
                .job(1100, count(1) + ",'updating':true")
                .task(1101, "1a", "killed", REQUESTED);

        assertViolations(story.until(1300), "'since':'" + at(1200) + "'");
    }

    @Test
    void shouldGiveGraceToAScaleUpThatTakesANumberWhichATwinHadLeftUnused() throws Exception {
        Story story = new Story()
                .job(0, count(3))
                .task(5, "0a", "running")
                .task(5, "0b", "running")
                .task(5, "1a", "running")
                .job(600, count(2))
                .task(600, "1a", "stopping", REQUESTED)
                .job(2000, count(3))
                .task(2000, "1b", "starting");

        assertViolations(story.until(2400), "'since':'" + at(2300) + "'");
    }
}
