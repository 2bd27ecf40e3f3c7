package dev.muster.scheduler.aurora;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.log.Json;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import dev.muster.testing.OneJob;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuroraFormatTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    @ParameterizedTest(name = "{0} is {1} for {2}")
    @CsvSource(textBlock = """
            THROTTLED,                           PENDING,
            PENDING ASSIGNED,                    STARTING,
            PENDING RUNNING PARTITIONED,         UNKNOWN,   NODE_FAILURE
            PENDING RUNNING PARTITIONED RUNNING, RUNNING,
            PENDING RUNNING PARTITIONED LOST,    LOST,      NODE_FAILURE
            PENDING RUNNING FAILED,              FAILED,    FAILURE
            PENDING RUNNING FINISHED,            SUCCEEDED,
            PENDING RUNNING DRAINING,            STOPPING,  MAINTENANCE
            PENDING RUNNING PREEMPTING KILLED,   KILLED,    PREEMPTION
            PENDING RUNNING RESTARTING FAILED,   FAILED,    RESTART
            PENDING RUNNING DRAINING KILLING KILLED, KILLED, REQUEST
            PENDING RUNNING KILLED,              KILLED,
            """)
    void shouldTakeTheReasonFromTheHistory(String history, TaskState state, @Nullable Reason reason) {
        assertThat(new OneJob().read(body("a", 0, history)).runs())
                .extracting(RunRow::state, RunRow::reason)
                .containsExactly(tuple(state, reason));
    }

    @Test
    void shouldReadATaskWithAnUnknownStatusInItsHistory() {
        OneJob job = new OneJob().read(body("a", 0, "PENDING RUNNING NEWER FAILED"));

        assertThat(job.runs()).extracting(RunRow::state).containsExactly(TaskState.FAILED);
    }

    @Test
    void shouldTakeARunsTimesFromOneLateBody() {
        assertThat(new OneJob()
                        .read(body("a", 0, "PENDING RUNNING PARTITIONED RUNNING FAILED"))
                        .runs())
                .extracting(
                        RunRow::namespace, RunRow::job, RunRow::node, RunRow::created, RunRow::started, RunRow::ended)
                .containsExactly(tuple("www", "prod/web", "host-a", START, START.plusSeconds(1), START.plusSeconds(4)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"value\":\"INIT\"}", "{}", "\"PENDING\"", "null"})
    void shouldAcceptEverySpellingOfTheOldState(String oldState) {
        ObjectNode body = body("a", 0, "PENDING");
        body.set("oldState", Json.parse(oldState.getBytes(StandardCharsets.UTF_8)));
        config(body).put("numCpus", 1.0).put("ramMb", 512);

        assertThat(new OneJob().read(body).stats().pending()).isEqualTo(1);
    }

    @Test
    void shouldPieceTogetherTheSingleEventsOfPelotonsBridge() {
        OneJob job = new OneJob()
                .read(
                        body("a", 0, "PENDING"),
                        body("a", 5, "RUNNING"),
                        body("a", 8, "KILLING"),
                        body("a", 9, "KILLED"));

        assertThat(job.runs())
                .extracting(RunRow::created, RunRow::started, RunRow::reason)
                .containsExactly(tuple(START, START.plusSeconds(5), Reason.REQUEST));
    }

    @Test
    void shouldOrderBodiesByTimeAndThenByLength() {
        ObjectNode longer = body("a", 0, "PENDING ASSIGNED RUNNING");
        ObjectNode sameTime = body("a", 1, "PENDING ASSIGNED");
        ObjectNode trimmed = body("a", 9, "PENDING PARTITIONED");

        assertThat(new OneJob().read(longer, sameTime).runs())
                .extracting(RunRow::state)
                .containsExactly(TaskState.RUNNING);
        assertThat(new OneJob().read(trimmed, longer).runs())
                .extracting(RunRow::state)
                .containsExactly(TaskState.UNKNOWN);
    }

    @Test
    void shouldCloseASilentlyKilledTaskInEitherOrder() {
        ObjectNode silent = body("a", 0, "PENDING");
        ObjectNode next = body("b", 60, "PENDING RUNNING");

        for (OneJob job : List.of(new OneJob().read(silent, next, silent), new OneJob().read(next, silent))) {
            assertThat(job.runs())
                    .extracting(RunRow::state, RunRow::ended)
                    .containsExactly(tuple(TaskState.KILLED, START.plusSeconds(60)), tuple(TaskState.RUNNING, null));
        }
    }

    @Test
    void shouldLetALateEndCorrectAClosedTask() {
        OneJob job = new OneJob()
                .read(
                        body("a", 0, "PENDING RUNNING"),
                        body("b", 60, "PENDING"),
                        body("a", 0, "PENDING RUNNING FAILED"));

        assertThat(job.runs().get(0))
                .returns(TaskState.FAILED, RunRow::state)
                .returns(START.plusSeconds(2), RunRow::ended);
    }

    @Test
    void shouldKeepThePolicyOfTheLatestLaunch() {
        OneJob job = new OneJob();
        for (int instance = 0; instance < 5; instance++) {
            job.read(keeping(2, instance(instance, body("new" + instance, 60, "PENDING RUNNING"))));
        }
        ObjectNode rescheduled = keeping(4, body("again", 90, "PENDING"));
        rescheduled.withObject("/task").put("ancestorId", "old");

        job.read(keeping(4, body("old", 0, "PENDING RUNNING FAILED")), rescheduled);

        assertThat(job.group()).returns(5, GroupStats::desired).returns(3, GroupStats::maxUnavailable);
    }

    @ParameterizedTest
    @CsvSource({
        "COUNT_SLA_POLICY, count, 7, 3",
        "COUNT_SLA_POLICY, count, 12, 1",
        "PERCENTAGE_SLA_POLICY, percentage, 55, 4",
        "PERCENTAGE_SLA_POLICY, percentage, 95, 1",
        "COORDINATOR_SLA_POLICY, statusKey, 9, 3"
    })
    void shouldMakeThePolicyTheBudgetOfTenInstances(String kind, String field, int amount, int maxUnavailable) {
        OneJob job = new OneJob();
        for (int instance = 0; instance < 10; instance++) {
            ObjectNode body = instance(instance, body("t" + instance, 0, "PENDING RUNNING"));
            config(body)
                    .putObject("slaPolicy")
                    .put("setField", kind)
                    .putObject("value")
                    .put(field, amount);
            job.read(body);
        }

        assertThat(job.group().maxUnavailable()).isEqualTo(maxUnavailable);
    }

    @Test
    void shouldCountATaskForDrainsOnceItHasRunForThePolicysDuration() {
        ObjectNode body = keeping(1, body("a", 0, "PENDING RUNNING"));
        config(body).withObject("/slaPolicy/value").put("durationSecs", 1800);
        body.withObject("/task/assignedTask").put("slaveHost", "host");

        OneJob job = new OneJob().read(body).advanceTo(START.plusSeconds(1800));
        assertThat(job.group()).returns(1, GroupStats::available).returns(1800L, GroupStats::minUptime);
        assertThat(job.rows(ClientStatusRow.class).get(0).warmingUp()).containsValue(1);

        job.advanceTo(START.plusSeconds(1801));
        assertThat(job.rows(ClientStatusRow.class).get(0).warmingUp()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILLED", "LOST", "FAILED", "FINISHED"})
    void shouldNotMissAnInstanceThatAUserKilled(String end) {
        OneJob job = new OneJob()
                .read(body("a", 0, "PENDING RUNNING KILLING " + end))
                .advanceTo(START.plusSeconds(3600));

        assertThat(job.group().desired()).isZero();
        assertThat(job.violations()).isEmpty();
    }

    @Test
    void shouldReportABatchJobThatFailsAfterRunningForDays() {
        Instant end = START.plus(Duration.ofDays(3));
        ObjectNode running = body("a", 0, "PENDING RUNNING");
        ObjectNode failed = body("a", 0, "PENDING RUNNING FAILED");
        failed.withObject("/task/taskEvents/2").put("timestamp", end.toEpochMilli());
        config(running).put("isService", false);
        config(failed).put("isService", false);
        ObjectNode launchedLast = instance(1, body("b", 1, "PENDING RUNNING FINISHED"));
        config(launchedLast).put("isService", false);

        OneJob job = new OneJob().read(running, launchedLast, failed).advanceTo(end.plusSeconds(60));

        assertThat(job.stats().outcome()).isEqualTo(Outcome.FAILED);
        assertThat(job.violations()).extracting(Violation::rule).containsExactly(Rule.BATCH_FAILED);
        assertThat(job.advanceTo(end.plus(Duration.ofHours(25))).rows(JobStatsRow.class))
                .isEmpty();
    }

    @Test
    void shouldLetMustersOwnLinesFillTheGaps() {
        OneJob job =
                new OneJob().read(body("a", 0, "PENDING"), """
                {"kind":"job","time":"2026-03-02T10:01:00Z","namespace":"www","job":"prod/web","groups":[{"count":4}],
                 "updateStatus":"ROLL_BACK_AWAITING_PULSE"}""", """
                {"kind":"task","time":"2026-03-02T10:01:00Z","namespace":"www","job":"prod/web","task":"a","instance":0,"state":"killed"}""", instance(1, body("b", 90, "PENDING RUNNING")));

        assertThat(job.stats()).returns(true, JobStatsRow::awaitingPulse).returns(1, JobStatsRow::finished);
        assertThat(job.group()).returns(4, GroupStats::desired).returns(1, GroupStats::available);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /task                       | status     | task.status must be one of INIT,
            /task                       | taskEvents | task.taskEvents must be a list
            /task/taskEvents/0          | timestamp  | task.taskEvents[0].timestamp must be
            /task/assignedTask          | instanceId | task.assignedTask.instanceId must be
            /task/assignedTask/task     | job        | task.assignedTask.task.job must be a JSON object
            /task/assignedTask/task     | slaPolicy  | task.assignedTask.task.slaPolicy must be a JSON object
            """)
    void shouldRejectABadFieldByItsPlaceAlone(String owner, String field, String cause) {
        ObjectNode body = body("a", 0, "PENDING");
        body.withObject(owner).put(field, "secret");

        Decoded decoded = OneJob.decode(body);

        assertThat(decoded.cause()).startsWith(cause).doesNotContain("secret");
        assertThat(decoded.updates()).isEmpty();
        assertThat(decoded.newest()).isNull();
    }

    /** A body of instance 0 whose events are a second apart. */
    private static ObjectNode body(String task, int second, String history) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        ObjectNode scheduled = body.putObject("task");
        Instant time = START.plusSeconds(second);
        for (String status : history.split(" ", -1)) {
            scheduled
                    .put("status", status)
                    .withArray("taskEvents")
                    .addObject()
                    .put("timestamp", time.toEpochMilli())
                    .put("status", status);
            time = time.plusSeconds(1);
        }
        scheduled
                .putObject("assignedTask")
                .put("taskId", task)
                .put("instanceId", 0)
                .put("slaveHost", "host-" + task);
        config(body)
                .put("isService", true)
                .putObject("job")
                .put("role", "www")
                .put("environment", "prod")
                .put("name", "web");
        return body;
    }

    private static ObjectNode config(ObjectNode body) {
        return body.withObject("/task/assignedTask/task");
    }

    private static ObjectNode instance(int instance, ObjectNode body) {
        body.withObject("/task/assignedTask").put("instanceId", instance);
        return body;
    }

    private static ObjectNode keeping(int count, ObjectNode body) {
        config(body)
                .putObject("slaPolicy")
                .put("setField", "COUNT_SLA_POLICY")
                .putObject("value")
                .put("count", count);
        return body;
    }
}
