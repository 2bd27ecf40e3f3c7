package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.PlacementFailure;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluationsTest {
    private static final String NO_MEMORY = "{'DimensionExhausted': {'memory': 3}}";
    private static final String NO_CPU = "{'DimensionExhausted': {'cpu': 1}}";
    private static final Instant LATER = Events.START.plusSeconds(900);

    private final History history = new History().frame(10, job(10, 0, 1));

    private static ObjectNode evaluation(String id, long createIndex, String status, String metrics) {
        return json("""
                {"Namespace": "default", "JobID": "web", "ID": "%s", "CreateIndex": %d, "Status": "%s",
                 "TriggeredBy": "queued-allocs", "FailedTGAllocs": {"app": %s}}
                """.formatted(id, createIndex, status, metrics.replace('\'', '"')));
    }

    private static ObjectNode followUp(String status) {
        return evaluation("f", 12, status, "null")
                .put("TriggeredBy", "alloc-failure")
                .put("WaitUntil", LATER.toString());
    }

    private static ObjectNode failed(long index) {
        return allocation(index, "a").put("ClientStatus", "failed").put("FollowupEvalID", "f");
    }

    private String reason() {
        return history.job().placementFailure("app");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'DimensionExhausted': {'cpu': 1, 'memory': 2}}                       | memory exhausted on 2 nodes, cpu exhausted on 1 node
            {'DimensionExhausted': {'network: port collision': 2}}                | network: port collision on 2 nodes
            {'ConstraintFiltered': {'x = y': 9}, 'DimensionExhausted': {'cpu': 1}} | cpu exhausted on 1 node, 9 nodes ruled out by x = y
            {'ConstraintFiltered': {'computed class ineligible': 9, 'x = y': 1}}  | 1 node ruled out by x = y, 9 nodes ruled out by computed class ineligible
            {'QuotaExhausted': ['memory exhausted (9 needed > 8 limit)']}         | quota: memory exhausted (9 needed > 8 limit)
            {'NodesEvaluated': 0}                                                 | no node of its datacenters and pool is ready and eligible
            {'NodesEvaluated': 3}                                                 |
            """)
    void shouldWordWhyAnEvaluationIsBlocked(String metrics, String expected) {
        history.frame(11, evaluation("a", 11, "blocked", metrics));

        assertThat(reason()).isEqualTo(expected);
    }

    @Test
    void shouldJudgeByStatusAndOrderThoughEndedEvaluationsKeepTheirFailures() {
        history.frame(11, evaluation("a", 11, "blocked", NO_MEMORY)).frame(12, evaluation("b", 12, "blocked", NO_CPU));
        assertThat(reason()).startsWith("cpu");

        history.frame(13, evaluation("a", 11, "canceled", NO_MEMORY)).frame(14, job(14, 0, 1));
        assertThat(reason()).startsWith("cpu");

        history.frame(15, evaluation("b", 12, "complete", NO_CPU));
        assertThat(reason()).isNull();
    }

    @Test
    void shouldForgetWhatAListingLacksButNotWhatOvertookIt() {
        history.frame(20, evaluation("a", 20, "blocked", NO_MEMORY)).list(19, job(10, 0, 1));
        assertThat(reason()).startsWith("memory");

        history.list(21, job(10, 0, 1));
        assertThat(reason()).isNull();
    }

    @Test
    void shouldNotExplainAJobByTheEvaluationOfAnEarlierOneWithItsId() {
        history.list(30, job(30, 0, 1).put("CreateIndex", 30), evaluation("a", 11, "blocked", NO_MEMORY));

        assertThat(reason()).isNull();
    }

    @Test
    void shouldSayWhenASystemJobsReasonIsThatOfAnotherNode() {
        history.frame(11, evaluation("a", 11, "blocked", NO_MEMORY).put("NodeID", "n1"));

        assertThat(PlacementFailure.find(history.job().placementFailures(), "app", "n1"))
                .isEqualTo("memory exhausted");
        assertThat(PlacementFailure.find(history.job().placementFailures(), "app", "n2"))
                .isEqualTo("on another node: memory exhausted");
    }

    @Test
    void shouldGiveTheTimeOfAReplacementUntilThereIsOne() {
        history.frame(12, followUp("pending")).frame(13, failed(13));
        assertThat(history.task("a").nextTry()).isEqualTo(LATER);

        history.frame(14, failed(14).put("NextAllocation", "b"));
        assertThat(history.task("a").nextTry()).isNull();
    }

    @Test
    void shouldGiveThatTimeFromAListing() {
        history.list(20, job(10, 0, 1), failed(13), followUp("pending"));

        assertThat(history.task("a").nextTry()).isEqualTo(LATER);
    }
}
