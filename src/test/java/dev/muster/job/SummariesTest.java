package dev.muster.job;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Output;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a summary says of why, where and when. */
class SummariesTest {
    private static List<String> summaries(Story story) throws Exception {
        return story.until(1000).rows("sla-violations").stream()
                .map(row -> row.get("summary").asText())
                .toList();
    }

    private static Story failed(long nextTry) {
        return new Story()
                .add(0, "node", "'node':'n-0a','name':'rack-1'")
                .job(0, "'groups':[{'count':1}]")
                .task(5, "0a", "running")
                .task(600, "0a", "failed", "'message':'disk 100% full','exitCode':2,'nextTry':'" + at(nextTry) + "'");
    }

    @Test
    void shouldGiveTheMessageTheNodesNameAndTheTimeOfTheNextTry() throws Exception {
        assertThat(summaries(failed(900)))
                .singleElement()
                .asString()
                .endsWith("1 failed on rack-1 (disk 100% full; exit code 2; next try at 2026-03-02 10:15:00 UTC).");
    }

    @Test
    void shouldNotPromiseATryThatIsPast() throws Exception {
        Story story = failed(610).job(610, "'groups':[{'count':1}],'placementFailures':[{'message':'no room'}]");

        assertThat(summaries(story))
                .singleElement()
                .asString()
                .endsWith("(disk 100% full; exit code 2); placement fails: no room.");
    }

    @Test
    void shouldKeepNodeNamesAcrossARestore() throws Exception {
        try (Rig rig = new Rig("")) {
            List<String> lines = failed(900).lines();
            rig.feed(lines.get(0));
            rig.restore(config -> config);
            for (String line : lines.subList(1, lines.size())) {
                rig.feed(line);
            }
            rig.feed(Story.line(1000, "heartbeat", ""));
            rig.end();

            Fit.assertRows("violations", rig.rows("sla-violations"), Story.wanted("'nodes':['rack-1']"));
        }
    }

    @Test
    void shouldTellASystemTaskThatCrashedUnseenFromOneThatHasNotStarted() throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'n-a'")
                .add(0, "node", "'node':'n-b'")
                .add(0, "node", "'node':'n-c'")
                .job(0, "'type':'system','placementFailures':[{'node':'n-c','message':'no room'}]")
                .task(0, "a", "starting", "'restarts':4,'message':'bad flag'")
                .task(0, "b", "starting", "'message':'pulling'");

        assertThat(summaries(story))
                .containsExactlyInAnyOrder(
                        "System job default/web is missing on n-a: it crashed and has not come back (bad flag).",
                        "System job default/web is missing on n-b: it has not started (pulling).",
                        "System job default/web is missing on n-c: it is not placed there (no room).");
    }

    @Test
    void shouldSaySinceWhenBatchWorkWaitsAndWhy() throws Exception {
        Story story = new Story()
                .job(0, "'type':'batch','groups':[{'count':2}],'placementFailures':[{'message':'no GPU'}]")
                .task(1, "0a", "starting", "'message':'key db is missing'");

        assertThat(summaries(story))
                .containsExactly("Batch job default/web has waited since 2026-03-02 10:00:00 UTC, with 1 task without a"
                        + " node and 1 task that never started on n-0a (key db is missing); placement fails: no GPU.");
    }

    @Test
    void shouldTellAParentWhyItsChildFailedAndWhenOneLastSucceeded() throws Exception {
        Story story = new Story()
                .add(0, "task", "'job':'early','task':'t','state':'succeeded'")
                .add(0, "job", "'job':'early','type':'batch','parent':'cron','status':'dead'")
                .job(60, "'type':'batch','parent':'cron'")
                .task(70, "0a", "failed", "'message':'no input'")
                .job(70, "'type':'batch','parent':'cron','status':'dead'");

        assertThat(summaries(story))
                .containsExactly(
                        "Batch job web of default/cron failed (1 failure so far): 1 of 1 instance failed or got"
                                + " lost on n-0a (no input); the last success was at 2026-03-02 10:00:00 UTC.");
    }

    @Test
    void shouldDropTheMessageFromTheNodesRowOnceATaskServesThere() throws Exception {
        Story story = failed(900);
        Fit.assertRows(
                "down",
                story.until(700).rows("client-status"),
                Story.wanted("'message':'disk 100% full','nextTry':'" + at(900) + "'"));

        Output after = story.add(900, "task", "'job':'web','task':'0b','instance':0,'node':'n-0a','state':'running'")
                .until(1000);
        Fit.assertRows("back", after.rows("client-status"), Story.wanted("'message':null,'nextTry':null"));
    }
}
