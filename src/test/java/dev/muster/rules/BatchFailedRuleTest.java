package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch job, or a child of a parent, has failed. {@code RowsTest} has how the outcome is found. */
class BatchFailedRuleTest extends RuleTest {
    BatchFailedRuleTest() {
        super(
                "batch-failed",
                "job-set-failures-masked",
                "armada-late-lease-return",
                "batch-failed-and-preempted",
                "batch-killed-by-drain",
                "batch-one-stopped",
                "batch-rerun-smaller",
                "batch-retry-history",
                "batch-shrunk-fails",
                "fifty-children",
                "old-sidecar-killed",
                "retention");
    }

    @Test
    void shouldEndAParentsAlertAtOnceWhenTheParentIsRemoved() throws Exception {
        Output output = new Story()
                .task("0s", "0a", "failed")
                .job("0s", "'type':'batch','parent':'p','status':'dead'")
                .add("1m", "job", "'job':'p','deleted':true")
                .until("1m10s");

        assertEpisodes(output, "since 0s, fired 10s, until 1m, resolved 1m")
                .andNoOtherRule()
                .withFields("'job':'p'");
    }

    @Test
    void shouldTellALostTaskFromAFailedOne() throws Exception {
        Story story = new Story()
                .task("0s", "0a", "failed")
                .task("0s", "1a", "lost")
                .job("0s", "'type':'batch','status':'dead','groups':[{'count':2}]");

        assertThat(summaries(story))
                .singleElement()
                .asString()
                .contains("1 of 2 instances failed on n-0a", "1 of 2 instances got lost on n-1a");
    }

    @Test
    void shouldTellAParentWhyItsChildFailedAndWhenOneLastSucceeded() throws Exception {
        Story story = new Story()
                .add("0s", "task", "'job':'early','task':'t','state':'succeeded'")
                .add("0s", "job", "'job':'early','type':'batch','parent':'cron','status':'dead'")
                .job("1m", "'type':'batch','parent':'cron'")
                .task("1m10s", "0a", "failed", "'message':'no input'")
                .job("1m10s", "'type':'batch','parent':'cron','status':'dead'");

        assertThat(summaries(story))
                .containsExactly("Batch job web of default/cron failed (1 failure so far): 1 of 1 instance failed"
                        + " on n-0a (no input); see task 0a; the last success was at 2026-03-02 10:00:00 UTC.");
    }

    /** Which success of a child ends the failure of another. The children {@code a} and {@code b} start together. */
    @Nested
    class OnAParent {
        private final Story story = new Story();

        @BeforeEach
        void startTwoChildren() {
            start("0s", "a");
            start("0s", "b");
        }

        private void start(String time, String id) {
            child(story, time, id, "running");
        }

        private void end(String time, String id, String state) {
            child(story, time, id, state);
        }

        @ParameterizedTest
        @ValueSource(strings = {"1m", "1m5s", "5m"})
        void shouldOutlastASiblingsSuccessUntilTheRetentionEnds(String time) throws Exception {
            end("1m", "a", "failed");
            end(time, "b", "succeeded");

            assertEpisodes(story.until("1d5m"), "since 1m, fired 1m10s, until 1d1m, resolved 1d1m30s");
        }

        @Test
        void shouldEndOnlyByAChildCreatedAfterTheLastFailure() throws Exception {
            end("1m", "a", "failed");
            start("2m", "between");
            end("3m", "b", "failed");
            start("3m", "tie");
            end("4m", "between", "succeeded");
            end("4m", "tie", "succeeded");
            start("5m", "retry");
            end("6m", "retry", "succeeded");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s, until 6m, resolved 6m30s");
        }

        @Test
        void shouldFireOnceThoughARetryHasAlreadySucceeded() throws Exception {
            end("1m", "a", "failed");
            start("1m1s", "retry");
            end("1m2s", "retry", "succeeded");
            end("10m", "b", "succeeded");
            story.add("20m", "job", "'job':'web/a','deleted':true");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s, until 1m10s, resolved 1m40s");
        }

        @Test
        void shouldFireForAFailureThatIsReportedAfterALaterSuccess() throws Exception {
            end("2m", "b", "succeeded");
            end("1m", "a", "failed");

            assertEpisodes(story.until("1h"), "since 2m, fired 2m10s");
        }

        @Test
        void shouldNotTakeAChildOfUnknownOrGreaterAgeForARetry() throws Exception {
            end("1m", "a", "failed");
            story.add("2m", "task", "'job':'web/unknown','task':'t','state':'succeeded'");
            story.add(
                    "2m",
                    "job",
                    "'job':'web/unknown','type':'batch','parent':'web','status':'dead','created':'" + Story.at("2m")
                            + "'");
            story.add("3m", "job", "'job':'web/old','type':'batch','parent':'web','created':'" + Story.at(0) + "'");
            end("4m", "old", "succeeded");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s");
        }

        @Test
        void shouldDateAChildWithoutACreationTimeByItsFirstReport() throws Exception {
            end("1m", "a", "failed");
            end("2m", "retry", "succeeded");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s, until 2m, resolved 2m30s");
        }

        @Test
        void shouldNotReopenAClearedFailureWhenALaterOneRevives() throws Exception {
            end("1m", "a", "failed");
            start("2m", "retry");
            end("3m", "retry", "succeeded");
            end("10m", "b", "failed");
            story.add("10m5s", "job", "'job':'web/b','type':'batch','parent':'web'");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s, until 3m, resolved 3m30s");
        }

        @Test
        void shouldEndOnlyOnceEveryFailedChildHasRevived() throws Exception {
            end("1m", "a", "failed");
            end("2m", "b", "failed");
            story.add("3m", "job", "'job':'web/b','type':'batch','parent':'web'");
            story.add("4m", "job", "'job':'web/a','type':'batch','parent':'web'");

            assertEpisodes(story.until("1h"), "since 1m, fired 1m10s, until 4m, resolved 4m30s");
        }

        @ParameterizedTest
        @ValueSource(booleans = {true, false})
        void shouldEndByAnyLaterSuccessIfTheParentIsPeriodic(boolean enabled) throws Exception {
            story.job("0s", "'type':'batch','schedule':{'crons':['@daily'],'enabled':" + enabled + "}");
            end("1m", "a", "failed");
            end("1m5s", "b", "succeeded");

            assertNoEpisode(story.until("1h"));
        }
    }
}
