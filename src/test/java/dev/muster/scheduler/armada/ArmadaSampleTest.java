package dev.muster.scheduler.armada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.job.Rig;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the sample through the whole job. It is constructed from Armada's source, not recorded. */
class ArmadaSampleTest {
    private static final List<String> SAMPLE = Replay.resource("schedulers/armada.ndjson.gz");
    private static Output output;

    @BeforeAll
    static void replay() throws Exception {
        output = Rig.replayWhole(SAMPLE, "");
    }

    @Test
    void shouldTellEachJobsStoryInOrderOfSubmission() {
        assertThat(output.records("rejects")).isEmpty();
        assertThat(output.rows(JobStatsRow.class))
                .extracting(
                        JobStatsRow::outcome,
                        JobStatsRow::runCount,
                        JobStatsRow::attempts,
                        JobStatsRow::returned,
                        JobStatsRow::priority,
                        JobStatsRow::cancelRequested)
                .containsExactly(
                        tuple(Outcome.SUCCEEDED, 1, 0, 0, 1L, false),
                        tuple(Outcome.SUCCEEDED, 3, 1, 2, 1L, false),
                        tuple(Outcome.FAILED, 1, 1, 0, 0L, false),
                        tuple(Outcome.FAILED, 1, 1, 0, 5L, false),
                        tuple(Outcome.CANCELLED, 1, 0, 0, 0L, true),
                        tuple(Outcome.FAILED, 1, 1, 0, 2L, false),
                        tuple(Outcome.SUCCEEDED, 2, 1, 0, 3L, false),
                        tuple(Outcome.FAILED, 0, 0, 0, 1L, false));
    }

    @Test
    void shouldSayHowEachRunWentWrong() {
        assertThat(output.rows(RunRow.class))
                .filteredOn(run -> run.state() != TaskState.SUCCEEDED && !run.returned())
                .extracting(RunRow::state, RunRow::reason, RunRow::node, RunRow::exitCode, RunRow::oomKilled)
                .containsExactly(
                        tuple(TaskState.FAILED, Reason.FAILURE, "gpu-node-3", 137, true),
                        tuple(TaskState.KILLED, Reason.PREEMPTION, "gpu-node-4", null, false),
                        tuple(TaskState.KILLED, Reason.REQUEST, "gpu-node-3", null, false),
                        tuple(TaskState.LOST, Reason.NODE_FAILURE, null, null, false),
                        tuple(TaskState.FAILED, Reason.FAILURE, "gpu-node-4", 1, false));
    }

    @Test
    void shouldSumUpAndAlertOnTheJobSet() {
        assertThat(output.rows(ParentRow.class))
                .extracting(
                        ParentRow::namespace,
                        ParentRow::parent,
                        ParentRow::succeeded,
                        ParentRow::failed,
                        ParentRow::cancelled,
                        ParentRow::lastSuccess)
                .containsExactly(
                        tuple("research", "nightly-train", 3L, 4L, 1L, Instant.parse("2026-03-02T10:11:40.310Z")));
        assertThat(output.rows(ViolationRow.class))
                .extracting(ViolationRow::rule, ViolationRow::job, ViolationRow::since, ViolationRow::resolvedAt)
                .as("every job that succeeds was submitted before the first failure")
                .containsExactly(
                        tuple(Rule.BATCH_FAILED, "nightly-train", Instant.parse("2026-03-02T10:00:08.200Z"), null));
    }

    @Test
    @Tag("slow")
    void shouldEndTheSameWhenTheStreamStartsOver() {
        Output again = Replay.run(
                Stream.of(SAMPLE.subList(0, 45), SAMPLE, SAMPLE)
                        .flatMap(List::stream)
                        .toList(),
                "",
                3);

        for (String stream : List.of("job-stats", "parent-stats", "runs", "sla-violations")) {
            assertThat(again.bodies(stream)).isNotEmpty().isEqualTo(output.bodies(stream));
        }
    }

    @Test
    void shouldKeepWhyARunEndedAndWhyAJobNeverHadOne() {
        assertThat(output.rows(RunRow.class))
                .extracting(RunRow::message)
                .contains("container main ran out of memory", "image pull did not finish in time", "capacity needed");
        assertThat(output.rows(JobStatsRow.class))
                .filteredOn(job -> job.runCount() == 0)
                .extracting(job -> job.groups().get("default").message())
                .containsExactly("no node offers the requested resources");
    }
}
