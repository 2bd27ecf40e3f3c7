package dev.muster.scheduler.aurora;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.job.Rig;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the sample through the whole job. It is constructed from Aurora's source, not recorded. */
class AuroraSampleTest {
    private static final List<String> SAMPLE = Replay.resource("schedulers/aurora.ndjson.gz");
    private static Output output;

    @BeforeAll
    static void replay() throws Exception {
        output = Rig.replayWhole(SAMPLE, "rules: {availability: {for: 0s}}");
    }

    @Test
    void shouldCountEachJobsTasks() {
        assertThat(output.records("rejects")).isEmpty();
        assertThat(output.rows(JobStatsRow.class))
                .extracting(
                        JobStatsRow::namespace,
                        JobStatsRow::job,
                        JobStatsRow::pending,
                        JobStatsRow::active,
                        JobStatsRow::finished,
                        JobStatsRow::failed,
                        JobStatsRow::outcome)
                .containsExactlyInAnyOrder(
                        tuple("www", "prod/web", 0, 4, 2, 2, null),
                        tuple("www", "prod/api", 0, 2, 1, 0, null),
                        tuple("ml", "prod/train", 0, 0, 2, 0, Outcome.SUCCEEDED));
        assertThat(output.rows(JobStatsRow.class))
                .map(job -> job.groups().get("default"))
                .extracting(GroupStats::desired, GroupStats::available, GroupStats::maxUnavailable)
                .containsExactlyInAnyOrder(tuple(4, 4, 1), tuple(2, 2, 1), tuple(1, 0, null));
    }

    @Test
    void shouldSayWhyEachTaskEnded() {
        assertThat(output.rows(RunRow.class))
                .filteredOn(run -> run.state().ended())
                .extracting(RunRow::job, RunRow::instance, RunRow::state, RunRow::reason)
                .containsExactlyInAnyOrder(
                        tuple("prod/web", 0, TaskState.KILLED, Reason.MAINTENANCE),
                        tuple("prod/web", 1, TaskState.FAILED, Reason.FAILURE),
                        tuple("prod/web", 2, TaskState.LOST, Reason.NODE_FAILURE),
                        tuple("prod/web", 3, TaskState.KILLED, Reason.UPDATE),
                        tuple("prod/api", 1, TaskState.KILLED, Reason.RESTART),
                        tuple("prod/train", 0, TaskState.KILLED, Reason.PREEMPTION),
                        tuple("prod/train", 0, TaskState.SUCCEEDED, null));
    }

    @Test
    void shouldBreakThePolicyOnlyWhileTheDrainAndTheCrashOverlap() {
        assertThat(output.rows(ViolationRow.class))
                .singleElement()
                .returns(Rule.AVAILABILITY, ViolationRow::rule)
                .returns("prod/web", ViolationRow::job)
                .returns(Instant.parse("2026-03-02T10:05:08.029Z"), ViolationRow::since)
                .returns(Instant.parse("2026-03-02T10:05:14.121Z"), ViolationRow::until)
                .returns(Map.of("maintenance", 1, "failure", 1), ViolationRow::causes);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void shouldEndTheSameWhenBodiesAreRepeatedAndShuffled(long seed) throws Exception {
        List<String> lines = new ArrayList<>(SAMPLE);
        lines.addAll(SAMPLE);
        Collections.shuffle(lines, new Random(seed));

        Output shuffled = Rig.replayWhole(lines, "");

        for (String stream : List.of("job-stats", "client-status", "runs")) {
            assertThat(shuffled.bodies(stream)).isNotEmpty().isEqualTo(output.bodies(stream));
        }
    }

    @Test
    void shouldKeepWhyATaskFailedOrWasStopped() {
        assertThat(output.rows(RunRow.class))
                .extracting(RunRow::message)
                .contains("process exited with code 1", "Draining machine for maintenance.");
        assertThat(output.rows(RunRow.class))
                .filteredOn(RunRow::serving)
                .extracting(RunRow::message)
                .containsOnlyNulls();
    }
}
