package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.deployment;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.nanos;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReschedulingTest {
    private static final long SECOND = 1_000_000_000L;

    private static ObjectNode service(long index, int version, int attempts, boolean unlimited) {
        ObjectNode job = job(index, version, 1);
        job.withObject("/TaskGroups/0/ReschedulePolicy")
                .put("Attempts", attempts)
                .put("Unlimited", unlimited)
                .put("Interval", 60 * SECOND)
                .put("Delay", 5 * SECOND)
                .put("DelayFunction", "exponential");
        return job;
    }

    private static ObjectNode failed() {
        return allocation(90, "a").put("ClientStatus", "failed");
    }

    @ParameterizedTest
    @CsvSource({
        "0, false,   ,  0, true",
        "0, true,    ,  0, false",
        "1, false,   ,  0, false",
        "1, false, 31,  5, true",
        "1, false, 30,  5, false",
        "2, false, 80, 29, false",
        "2, false, 80, 30, true"
    })
    void shouldGiveUpExactlyWhenNomadDoes(
            int attempts, boolean unlimited, Long lastAttempt, long delay, boolean abandoned) {
        ObjectNode job = service(10, 0, attempts, unlimited);
        ObjectNode failed = failed();
        if (lastAttempt != null) {
            failed.withArray("/RescheduleTracker/Events")
                    .addObject()
                    .put("RescheduleTime", nanos(lastAttempt))
                    .put("Delay", delay * SECOND);
        }

        assertThat(new History().frame(10, job).frame(90, failed).task("a").abandoned())
                .isEqualTo(abandoned);
        assertThat(new History().list(90, job, failed).task("a").abandoned()).isEqualTo(abandoned);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'FollowupEvalID': 'e2'}",
                "{'NextAllocation': 'b'}",
                "{'DesiredStatus': 'stop'}",
                "{'ClientStatus': 'lost'}",
                "{'DesiredTransition': {'ForceReschedule': true}}"
            })
    void shouldNotGiveUpOnWhatNomadReplacesOrStops(String change) {
        History history = new History().frame(10, service(10, 0, 0, false)).frame(90, failed());

        history.frame(91, failed().setAll(json(change.replace('\'', '"'))));

        assertThat(history.task("a").abandoned()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "Failed due to progress deadline, true",
        "Failed due to progress deadline - rolling back to job version 0, false"
    })
    void shouldGiveUpWithAFailedDeploymentAndDropTheTryThatItHadPlanned(String description, boolean abandoned) {
        ObjectNode followUp = json("""
                {"Namespace": "default", "JobID": "web", "ID": "e2", "TriggeredBy": "alloc-reschedule", "CreateIndex": 90,
                 "Status": "pending", "PreviousEval": "e1", "WaitUntil": "2026-01-01T01:00:00Z"}""");
        History history = new History()
                .frame(10, service(10, 1, 0, true), deployment("d1", 11, 1))
                .frame(90, followUp, failed().put("DeploymentID", "d1").put("FollowupEvalID", "e2"));
        assertThat(history.task("a").nextTry()).isNotNull();

        history.frame(91, deployment("d1", 11, 1).put("Status", "failed").put("StatusDescription", description));

        assertThat(history.task("a").abandoned()).isEqualTo(abandoned);
        assertThat(history.task("a").nextTry() == null).isEqualTo(abandoned);
    }

    @Test
    void shouldExpectANextTryWhileANewVersionIsRolledOut() {
        History history = new History().frame(10, service(10, 0, 0, false)).frame(90, failed());

        history.frame(91, service(91, 1, 0, false), deployment("d2", 91, 1));
        assertThat(history.task("a").abandoned()).isFalse();

        history.frame(92, deployment("d2", 91, 1).put("Status", "successful"));
        assertThat(history.task("a").abandoned()).isTrue();
    }
}
