package dev.muster.scheduler.peloton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.scheduler.LineDecoder;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.cluster.UpdateStatus;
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

class PelotonFormatTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    @ParameterizedTest
    @ValueSource(strings = {"""
        {"watch_id":"w","pods_not_found":[],"pods":[{"pod_name":{"value":"a-b-0"},"status":{"pod_id":{"value":"a-b-0-1"},
         "state":"POD_STATE_RUNNING","desired_state":"POD_STATE_RUNNING","host":"h","version":{"value":"2-0-0"},"agent_id":null,
         "revision":{"version":"7","updated_at":"1772445600000000001"},"start_time":"","containers_status":[{"healthy":{"state":"HEALTH_STATE_HEALTHY"},
         "terminationStatus":{"reason":"TERMINATION_STATUS_REASON_KILLED_FOR_UPDATE","exit_code":0,"signal":""}}]}}]}""", """
        {"watchId":"w","pods":[{"podName":{"value":"a-b-0"},"status":{"podId":{"value":"a-b-0-1"},
         "state":"POD_STATE_RUNNING","desiredState":"POD_STATE_RUNNING","host":"h","version":{"value":"2-0-0"},
         "revision":{"version":"7","updatedAt":"1772445600000000001"},"containersStatus":[{"healthy":{"state":"HEALTH_STATE_HEALTHY"},
         "terminationStatus":{"reason":"TERMINATION_STATUS_REASON_KILLED_FOR_UPDATE"}}]}}]}""", """
        {"pods":[{"pod_name":{"value":"a-b-0"},"status":{"pod_id":{"value":"a-b-0-1"},"state":9,"desired_state":9,"host":"h",
         "version":{"value":"2-0-0"},"revision":{"version":7,"updated_at":1772445600000000001},
         "containers_status":[{"healthy":{"state":3},"terminationStatus":{"reason":6}}]}}]}"""})
    void shouldReadAPodInEverySpelling(String line) {
        OneJob job = new OneJob().read(line);

        assertThat(job.runs())
                .extracting(
                        RunRow::job,
                        RunRow::instance,
                        RunRow::node,
                        RunRow::specVersion,
                        RunRow::serving,
                        RunRow::reason,
                        RunRow::created)
                .containsExactly(tuple("a-b", 0, "h", 2L, true, Reason.UPDATE, START.plusNanos(1)));
        assertThat(job.group().reserved()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "stateless_jobs" | "job_id" | "instance_count":3,"sla":{"maximum_unavailable_instances":2} | 3 | 2 | false
            "statelessJobs"  | "jobId"  | "instanceCount":3,"sla":{"maximumUnavailableInstances":2}    | 3 | 2 | false
            "jobs"           | "job_id" | "instance_count":3,"sla":{"maximum_unavailable_instances":0} | 3 | 1 | true
            "jobs"           | "jobId"  | "sla":null                                                   | 0 | 0 | true
            """)
    void shouldReadAJobInEverySpelling(
            String list, String id, String fields, int desired, int maxUnavailable, boolean gateUnlimited) {
        String line = """
                {%s:[{%s:{"value":"job"},"name":"checkout",%s,"status":{"revision":{"updated_at":1}}}]}""".formatted(list, id, fields);
        OneJob job = new OneJob().read(line);

        assertThat(new LineDecoder("peloton")
                        .decode(line.getBytes(StandardCharsets.UTF_8), null)
                        .updates())
                .singleElement()
                .returns(gateUnlimited, update -> update.job().gateUnlimited());
        assertThat(job.stats().name()).isEqualTo("checkout");
        assertThat(job.group())
                .returns(desired, GroupStats::desired)
                .returns(maxUnavailable, GroupStats::maxUnavailable);
    }

    @ParameterizedTest(name = "{0}, goal {1}, {2}")
    @CsvSource(textBlock = """
            RUNNING, RUNNING, HEALTHY,   1, 1
            RUNNING, RUNNING, DISABLED,  1, 1
            RUNNING, RUNNING, UNKNOWN,   1, 0
            RUNNING, RUNNING, INVALID,   1, 0
            RUNNING, RUNNING, UNHEALTHY, 1, 0
            RUNNING, RUNNING, NEWER,     1, 0
            RUNNING, NEWER,   HEALTHY,   1, 1
            RUNNING, INVALID, HEALTHY,   1, 0
            INVALID, RUNNING, HEALTHY,   1, 0
            KILLING, RUNNING, HEALTHY,   1, 0
            RUNNING, KILLED,  HEALTHY,   0, 0
            KILLED,  DELETED, INVALID,   0, 0
            """)
    void shouldServeOnlyWhenKnownToBeFit(String state, String goal, String health, int desired, int available) {
        ObjectNode pod = pod(0, 1, 1, state, goal);
        status(pod).withObject("/containers_status/0/healthy").put("state", "HEALTH_STATE_" + health);

        assertThat(new OneJob().read(job(1, 1), pod).group())
                .returns(desired, GroupStats::desired)
                .returns(available, GroupStats::available);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 2, 0, ROLLING_FORWARD, true",
        "1, 7, 0, ROLLING_BACK, true",
        "1, 3, 2, ROLL_FORWARD_PAUSED, false",
        "1, 3, 7, ROLL_BACK_PAUSED, false",
        "1, 4, 2, ROLLED_FORWARD, false",
        "1, 8, 7, ROLLED_BACK, false",
        "2, 2, 0, , false",
        "3, 2, 0, , false",
        "4, 2, 0, , false",
        "99, 2, 0, , false",
        "1, 99, 0, , false",
        "1, 3, 99, ROLL_FORWARD_PAUSED, false"
    })
    void shouldBeUpdatingOnlyWhileAnUpdateRolls(
            int type, int state, int before, @Nullable UpdateStatus status, boolean updating) {
        ObjectNode line = job(1, 1);
        line.withObject("/stateless_jobs/0/status/workflow_status")
                .put("type", type)
                .put("state", state)
                .put("prev_state", before);

        assertThat(OneJob.decode(line).updates().get(0).job())
                .returns(status, Job::updateStatus)
                .returns(updating, Job::updating);
    }

    @Test
    void shouldLoseOnlyAnOptionalFieldToAValueOfANewerPeloton() {
        ObjectNode summary = job(1, 1);
        summary.withObject("/stateless_jobs/0/status").put("state", 99).put("desired_state", "JOB_STATE_NEWER");
        ObjectNode failed = pod(0, 1, 2, "FAILED", "RUNNING");
        status(failed).withObject("/containers_status/0/termination_status").put("reason", 99);

        OneJob job = new OneJob().read(summary, pod(0, 1, 1, "RUNNING", "RUNNING"), failed);

        assertThat(job.runs()).extracting(RunRow::state).containsExactly(TaskState.FAILED);
        assertThat(job.group()).returns(1, GroupStats::desired).returns(0, GroupStats::available);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RUNNING", "SUCCEEDED", "FAILED"})
    void shouldNotTakeAListedBatchJobForAService(String state) {
        ObjectNode batch = job(2, 4);
        batch.withObject("/stateless_jobs/0/status")
                .put("state", "JOB_STATE_" + state)
                .put("desired_state", "JOB_STATE_SUCCEEDED");
        ObjectNode list = JsonNodeFactory.instance.objectNode().set("jobs", batch.get("stateless_jobs"));

        // The second job stands for the service that the first release stored.
        for (OneJob job : List.of(new OneJob(), new OneJob().read(job(2, 4)))) {
            job.read(list, pod(0, 1, 3, state, "SUCCEEDED")).advanceTo(START.plus(Duration.ofHours(1)));

            assertThat(job.rows(JobStatsRow.class)).isEmpty();
            assertThat(job.runs()).isEmpty();
            assertThat(job.violations()).isEmpty();
        }
    }

    @Test
    void shouldCloseARunWhoseEndWasMissed() {
        ObjectNode first = pod(0, 1, 1, "RUNNING", "RUNNING");

        OneJob job = new OneJob().read(job(1, 1), first, pod(0, 2, 5, "PENDING", "RUNNING"), first);

        assertThat(job.runs()).extracting(RunRow::state).containsExactly(TaskState.KILLED, TaskState.PENDING);
        assertThat(job.group().available()).isZero();
    }

    @Test
    void shouldKeepHowARunEndedWhenItsPodIsRemoved() {
        OneJob job = new OneJob().read(pod(0, 1, 1, "FAILED", "RUNNING"), pod(0, 1, 2, "DELETED", "DELETED"));

        assertThat(job.runs())
                .extracting(RunRow::state, RunRow::ended)
                .containsExactly(tuple(TaskState.FAILED, START.plusSeconds(1)));
    }

    @Test
    void shouldNotSubtractAScaledAwayPodTwice() {
        OneJob job = new OneJob()
                .read(job(1, 2), pod(0, 1, 1, "RUNNING", "RUNNING"), pod(1, 1, 2, "DELETED", "DELETED"), job(3, 1));

        assertThat(job.group()).returns(1, GroupStats::desired).returns(0, GroupStats::unavailable);
    }

    @Test
    void shouldRememberAStoppedPodBeyondTheRetention() {
        OneJob job = new OneJob().read(job(1, 2), pod(0, 1, 1, "KILLED", "KILLED"), pod(1, 1, 1, "KILLED", "KILLED"));

        job.advanceTo(START.plus(Duration.ofDays(3)));

        assertThat(job.group().desired()).isZero();
        assertThat(job.violations()).isEmpty();
    }

    @Test
    void shouldMissAPodThatIsNotFound() {
        OneJob job = new OneJob()
                .read(job(1, 1), pod(0, 1, 1, "RUNNING", "RUNNING"), "{\"podsNotFound\":[{\"value\":\"job-0\"}]}");

        assertThat(job.runs()).extracting(RunRow::state).containsExactly(TaskState.KILLED);
        assertThat(job.group().unavailable()).isEqualTo(1);
    }

    @Test
    void shouldRemoveAJobThatIsDeletedOrNotFound() {
        ObjectNode deleted = job(1, 1);
        deleted.withObject("/stateless_jobs/0/status").put("state", "JOB_STATE_DELETED");
        ObjectNode pod = pod(0, 1, 9, "RUNNING", "RUNNING");
        status(pod).withObject("/revision").put("updated_at", nanos(9) + 500);

        for (Object removal : List.of(deleted, "{\"stateless_jobs_not_found\":[{\"value\":\"job\"}]}")) {
            OneJob job = new OneJob().read(job(1, 1), pod, removal, job(1, 1), pod);

            assertThat(job.rows(JobStatsRow.class)).isEmpty();
            assertThat(job.runs()).extracting(RunRow::state).containsExactly(TaskState.KILLED);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/pod_name, value, pods[0].pod_name.value must be",
        "/status, state, pods[0].status.state must be a POD_STATE_* name",
        "/status, start_time, pods[0].status.start_time must be",
        "/status/revision, updated_at, pods[0].status.revision.updated_at must be",
        "/status/version, value, pods[0].status.version.value must be"
    })
    void shouldRejectOnlyTheBadPodOfAResponse(String owner, String field, String cause) {
        ObjectNode line = pod(0, 1, 1, "RUNNING", "RUNNING");
        line.withObject("/pods/0" + owner).put(field, "secret");
        line.withArray("pods").add(pod(1, 1, 1, "RUNNING", "RUNNING").at("/pods/0"));

        Decoded decoded = OneJob.decode(line);

        assertThat(decoded.cause()).startsWith(cause).doesNotContain("secret");
        assertThat(decoded.updates()).hasSize(1);
    }

    @Test
    void shouldSayWhyPodEventsAreOfNoUse() {
        assertThat(OneJob.decode("{\"events\":[{\"pod_id\":{\"value\":\"job-0-1\"}}]}")
                        .cause())
                .startsWith("pod events lack");
    }

    /** Each revision is a second after the one before it. */
    private static ObjectNode job(int revision, int count) {
        ObjectNode line = JsonNodeFactory.instance.objectNode().put("watch_id", "w");
        ObjectNode job = line.putArray("stateless_jobs").addObject().put("instance_count", count);
        job.putObject("job_id").put("value", "job");
        job.putObject("sla").put("maximum_unavailable_instances", 1);
        job.withObject("/status/revision").put("version", revision).put("updated_at", nanos(revision));
        return line;
    }

    private static ObjectNode pod(int instance, int run, int revision, String state, String goal) {
        ObjectNode line = JsonNodeFactory.instance.objectNode().put("watch_id", "w");
        line.withObject("/pods/0/pod_name").put("value", "job-" + instance);
        ObjectNode status = status(line).put("state", "POD_STATE_" + state).put("desired_state", "POD_STATE_" + goal);
        status.putObject("pod_id").put("value", "job-" + instance + "-" + run);
        status.putObject("revision").put("version", revision).put("updated_at", nanos(revision));
        status.withObject("/containers_status/0/healthy").put("state", "HEALTH_STATE_DISABLED");
        return line;
    }

    private static ObjectNode status(ObjectNode pod) {
        return pod.withObject("/pods/0/status");
    }

    private static long nanos(int second) {
        return (START.getEpochSecond() + second) * 1_000_000_000;
    }
}
