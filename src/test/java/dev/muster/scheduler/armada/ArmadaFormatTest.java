package dev.muster.scheduler.armada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.log.Json;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.OneJob;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArmadaFormatTest {
    private static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            submitted queued                                | true  |           | 0 | 0 | ''
            submitted leased pending                        | false |           | 0 | 0 | pending
            submitted leased running cancelling             | false |           | 0 | 0 | running
            submitted leased leaseReturned                  | true  |           | 0 | 1 | failed
            submitted leased leaseExpired                   | true  |           | 1 | 0 | lost
            submitted leased leaseReturned failed           | false | FAILED    | 0 | 1 | failed
            submitted leased running preempted failed       | false | FAILED    | 1 | 0 | killed
            submitted leased running leased running         | false |           | 0 | 0 | killed running
            submitted leased running succeeded running      | false | SUCCEEDED | 0 | 0 | succeeded
            submitted leased succeeded cancelled            | false | SUCCEEDED | 0 | 0 | succeeded
            submitted cancelling cancelled                  | false | CANCELLED | 0 | 0 | ''
            submitted failed                                | false | FAILED    | 0 | 0 | ''
            submitted terminated duplicateFound             | true  |           | 0 | 0 | ''
            running                                         | false |           | 0 | 0 | running
            succeeded                                       | false | SUCCEEDED | 0 | 0 | succeeded
            leaseReturned leased running                    | false |           | 0 | 1 | failed running
            """)
    void shouldAddUpEventsHoweverOftenTheyAreRead(
            String kinds, boolean queued, @Nullable Outcome outcome, int attempts, int returned, String runs) {
        Object[] events = events(kinds).toArray();

        for (OneJob job :
                List.of(new OneJob().read(events), new OneJob().read(events).read(events))) {
            assertThat(job.stats())
                    .returns(queued, JobStatsRow::queued)
                    .returns(outcome, JobStatsRow::outcome)
                    .returns(attempts, JobStatsRow::attempts)
                    .returns(returned, JobStatsRow::returned);
            assertThat(job.runs().stream().map(run -> run.state().toString()).collect(Collectors.joining(" ")))
                    .isEqualTo(runs);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"seconds":1772445600,"nanos":123456789} | 2026-03-02T10:00:00.123456789Z
            {"seconds":1772445600}                   | 2026-03-02T10:00:00Z
            "2026-03-02T11:00:00.000000001+01:00"    | 2026-03-02T10:00:00.000000001Z
            """)
    void shouldReadBothSpellingsOfATime(String created, Instant time) {
        ObjectNode event = event(0, "submitted");
        fields(event).set("created", json(created));

        assertThat(new OneJob().read(event).stats().created()).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null               | FAILURE  | false
            0                  | FAILURE  | false
            "Evicted"          | FAILURE  | false
            2                  | FAILURE  | true
            2.0                | FAILURE  | true
            "OOM"              | FAILURE  | true
            3                  | DEADLINE | false
            "DeadlineExceeded" | DEADLINE | false
            99                 | FAILURE  | false
            """)
    void shouldReadBothSpellingsOfACause(String cause, Reason reason, boolean oomKilled) {
        List<ObjectNode> events = events("leased failed");
        fields(events.get(1)).set("cause", json(cause));
        fields(events.get(1)).set("containerStatuses", json("[{\"name\":\"sidecar\"},{\"exitCode\":7}]"));

        assertThat(new OneJob().read(events.toArray()).runs())
                .extracting(RunRow::reason, RunRow::oomKilled, RunRow::exitCode)
                .containsExactly(tuple(reason, oomKilled, 7));
    }

    @Test
    void shouldKeepTheRequestedPriorityApartUntilItTakesEffect() {
        List<ObjectNode> events = events("submitted reprioritizing reprioritized reprioritized");
        fields(events.get(0)).putObject("job").put("priority", 10.0);
        fields(events.get(3)).put("newPriority", 4294967295L);
        OneJob job = new OneJob();

        assertThat(events.stream().map(event -> job.read(event).stats()))
                .extracting(JobStatsRow::priority, JobStatsRow::requestedPriority)
                .containsExactly(tuple(10L, 10L), tuple(10L, 0L), tuple(0L, 0L), tuple(4294967295L, 4294967295L));
    }

    @Test
    void shouldNotInventAPriorityForAJobWhoseSubmissionWasMissed() {
        assertThat(new OneJob().read(event(0, "leased")).stats())
                .returns(null, JobStatsRow::priority)
                .returns("research", JobStatsRow::queue)
                .returns("nightly", JobStatsRow::parent);
    }

    @Test
    void shouldIgnoreALateWordFromTheLastRunsPod() {
        List<ObjectNode> events = events("leased pending leaseReturned running leased running");
        IntStream.of(1, 3, 5).forEach(index -> fields(events.get(index)).put("kubernetesId", "first"));

        assertThat(new OneJob().read(events.toArray()).runs())
                .extracting(RunRow::state)
                .containsExactly(TaskState.FAILED, TaskState.PENDING);
    }

    @Test
    void shouldFollowTheStreamsOrderWhenClocksDisagree() {
        List<ObjectNode> events = events("leased leaseReturned ".repeat(10) + "leased running");
        for (int i = 0; i < events.size(); i++) {
            fields(events.get(i)).putObject("created").put("seconds", START.getEpochSecond() - i);
        }

        assertThat(new OneJob().read(events.toArray()).stats())
                .returns("j-11", JobStatsRow::latestRun)
                .returns(10, JobStatsRow::returned)
                .returns(1, JobStatsRow::active);
    }

    @Test
    void shouldNotBringBackAForgottenJobWhenTheStreamStartsOver() {
        Object[] events = events("submitted leased running failed cancelling").toArray();
        OneJob job = new OneJob().read(events).advanceTo(START.plus(Duration.ofDays(2)));
        List<RunRow> runs = job.runs();
        int violations = job.violations().size();

        job.read(events).advanceTo(START.plus(Duration.ofHours(49)));

        assertThat(job.rows(JobStatsRow.class)).isEmpty();
        assertThat(job.runs()).isEqualTo(runs);
        assertThat(job.violations()).hasSize(violations);
    }

    @Test
    void shouldRejectTheStreamsErrorWithoutItsText() {
        assertThat(OneJob.decode("{\"error\":{\"grpc_code\":7,\"http_code\":403,\"message\":\"secret\"}}")
                        .cause())
                .isEqualTo("Armada ended the stream with an error, HTTP 403");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /result                | id       | "secret"                        | result.id must be
            /result/message/leased | jobId    | ""                              | result.message.leased.jobId must be
            /result/message/leased | queue    | null                            | result.message.leased.queue is missing
            /result/message/leased | created  | "secret"                        | result.message.leased.created must be
            /result/message/leased | created  | {"seconds":9223372036854775807} | result.message.leased.created.seconds must be in epoch seconds
            /result/message/leased | created  | {"seconds":1,"nanos":-1}        | result.message.leased.created.nanos must be
            /result/message        | leased   | "secret"                        | result.message.leased must be a JSON object
            """)
    void shouldRejectABadFieldByItsPlaceAlone(String owner, String field, String value, String cause) {
        ObjectNode event = event(0, "leased");
        event.withObject(owner).set(field, json(value));

        Decoded decoded = OneJob.decode(event);

        assertThat(decoded.cause()).startsWith(cause).doesNotContain("secret");
        assertThat(decoded.updates()).isEmpty();
    }

    private static List<ObjectNode> events(String kinds) {
        String[] names = kinds.split(" ", -1);
        return IntStream.range(0, names.length)
                .mapToObj(index -> event(index, names[index]))
                .toList();
    }

    /** The ids start at 8, so that they do not sort as text. */
    private static ObjectNode event(int index, String kind) {
        ObjectNode event = JsonNodeFactory.instance.objectNode();
        event.putObject("result")
                .put("id", "1772445600000:" + (8 + index) + ":0:1")
                .putObject("message")
                .putObject(kind)
                .put("jobId", "j")
                .put("jobSetId", "nightly")
                .put("queue", "research")
                .putObject("created")
                .put("seconds", START.getEpochSecond() + index);
        return event;
    }

    private static ObjectNode fields(ObjectNode event) {
        return (ObjectNode) event.at("/result/message").elements().next();
    }

    private static JsonNode json(String text) {
        return Json.parse(text.getBytes(StandardCharsets.UTF_8));
    }
}
