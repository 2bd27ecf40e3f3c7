package dev.muster.rules.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.Disruption;
import dev.muster.input.update.Update;
import dev.muster.log.row.DecisionRow;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.MemoryStore;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A task update touches as much state in a huge job as in a small one, with the rules on. */
@Tag("slow")
class ConstantWorkTest {
    private static final JobId JOB = new JobId("default", "web");
    /** Makes one failure start an episode of availability at either size. */
    private static final Budget NO_BUDGET = new Budget(Budget.Kind.COUNT, 0);

    @ParameterizedTest
    @CsvSource({"SERVICE, true", "BATCH, true", "SYSTEM, true", "SERVICE, false", "BATCH, false"})
    void shouldTouchAsMuchStateInAJobOfAHundredThousandTasksAsInOneOfTen(JobType type, boolean ownInstances) {
        assertThat(work(type, 100_000, ownInstances)).isEqualTo(work(type, 10, ownInstances));
    }

    @Test
    void shouldTouchAsMuchStateForARequestInAJobOfAHundredThousandTasksAsInOneOfTen() {
        assertThat(requestWork(100_000)).isEqualTo(requestWork(10));
    }

    private static long requestWork(int tasks) {
        MemoryStore store = new MemoryStore();
        RecordingContext notes = new RecordingContext();
        JobLogic logic = new JobLogic(store, Policy.DEFAULTS, (update, history) -> {});
        Group group = new Group(Group.DEFAULT, tasks, new Budget(Budget.Kind.COUNT, 2), List.of());
        logic.apply(
                Update.of(Job.of(JOB, stamp(0))
                        .type(JobType.SERVICE)
                        .status(JobStatus.RUNNING)
                        .groups(List.of(group))
                        .build()),
                notes.at(0));
        for (int i = 0; i < tasks; i++) {
            logic.apply(task("t" + i, i, 0, i == 7 ? TaskState.FAILED : TaskState.RUNNING), notes);
        }
        logic.settle(notes);
        logic.writeRows(notes);
        notes.rows.clear();
        long before = store.accesses();

        Disruption.Change change = new Disruption.Change(3, null, Reason.MAINTENANCE, null, null, null);
        logic.apply(Update.of(new Disruption("r", JOB, Group.DEFAULT, List.of(change), true)), notes.at(1));

        assertThat(notes.rows)
                .filteredOn(DecisionRow.class::isInstance)
                .singleElement()
                .isInstanceOfSatisfying(
                        DecisionRow.class,
                        decision -> assertThat(decision.unavailableInstances()).containsExactly(3, 7));
        return store.accesses() - before;
    }

    /** The work for a failure, a replacement and a repeated job record, after this many tasks. */
    private static long work(JobType type, int tasks, boolean ownInstances) {
        MemoryStore store = new MemoryStore();
        RecordingContext notes = new RecordingContext();
        JobLogic logic = new JobLogic(store, Policy.DEFAULTS, (update, history) -> {});
        Job job = Job.of(JOB, stamp(0))
                .type(type)
                .status(JobStatus.RUNNING)
                .groups(List.of(new Group(Group.DEFAULT, ownInstances ? tasks : 1, NO_BUDGET, List.of())))
                .build();
        logic.apply(Update.of(job), notes.at(0));
        for (int i = 0; i < tasks; i++) {
            // Without instances of their own, they are the long history of one.
            logic.apply(
                    task(
                            "t" + i,
                            ownInstances ? i : 0,
                            i,
                            ownInstances || i == tasks - 1 ? TaskState.RUNNING : TaskState.FAILED),
                    notes.at(i));
            notes.rows.clear();
        }
        logic.settle(notes);
        logic.writeRows(notes);
        long before = store.accesses();
        int last = ownInstances ? tasks - 1 : 0;
        logic.apply(task("t" + (tasks - 1), last, tasks, TaskState.FAILED), notes.at(tasks));
        logic.settle(notes);
        logic.apply(task("next", last, tasks, TaskState.RUNNING), notes);
        logic.apply(Update.of(job.edit().stamp(stamp(tasks)).build()), notes);
        logic.settle(notes);
        logic.writeRows(notes);
        return store.accesses() - before;
    }

    private static Update task(String id, int instance, long time, TaskState state) {
        return Update.of(Task.of(JOB, id, stamp(time), state)
                .instance(instance)
                .node("n" + instance)
                .build());
    }

    private static Stamp stamp(long millis) {
        return new Stamp(0, Instant.ofEpochMilli(millis));
    }
}
