package dev.muster.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.JobHistory;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskBuilder;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Applies task reports for schedulers that run one task per instance at a time, and whose stream can miss a run's end.
 *
 * <p>A run that a newer one has replaced is closed as killed. Its stamp is left unchanged, so that a late report of its
 * real end still overwrites that.
 */
public final class RunSequence {
    private static final String REPLACED = "replaced";
    private static final Comparator<Task> AGE =
            Comparator.comparing(RunSequence::created).thenComparing(Task::id);

    private RunSequence() {}

    /** Applies a report of a run that has an instance number, unless a newer report is known. */
    public static void put(Task report, JobHistory history) {
        Task known = history.task(report.id());
        if (known != null && !isNewer(report, known)) {
            return;
        }
        Task run = known == null ? report : merged(report, known);
        for (Task other : history.openTasks(run.group(), requireNonNull(run.instance()))) {
            if (other.id().equals(run.id())) {
                continue;
            }
            if (AGE.compare(other, run) < 0) {
                history.put(replaced(other, created(run)));
            } else if (!run.state().ended()) {
                run = replaced(run, created(other));
            }
        }
        history.put(run);
    }

    private static boolean isNewer(Task report, Task known) {
        int order = report.stamp().compareTo(known.stamp());
        return order > 0
                || (order == 0 && (report.state().ended() || !known.state().ended()));
    }

    /** Fills in the fields that only earlier reports of the run had. */
    private static Task merged(Task report, Task known) {
        TaskBuilder run = report.edit();
        if (created(known).isBefore(created(report))) {
            run.created(created(known));
        }
        if (known.started() != null
                && (report.started() == null || known.started().isBefore(report.started()))) {
            run.started(known.started());
        }
        if (report.node() == null) {
            run.node(known.node()).nodeName(known.nodeName());
        }
        if (report.state() == TaskState.KILLED && report.reason() == null) {
            run.reason(stopReason(known));
        }
        if (REPLACED.equals(known.note())) {
            return report.state().ended() ? run.build() : replaced(run.build(), known.ended());
        }
        if (known.state().ended() && report.state().ended()) {
            // An ended run is reported again when its instance is stopped or removed; how it ended stays.
            run.state(known.state()).ended(known.ended());
            if (known.reason() != null) {
                run.reason(known.reason());
            }
            if (known.message() != null) {
                run.message(known.message());
            }
        }
        return run.build();
    }

    private static Task replaced(Task run, @Nullable Instant when) {
        return run.edit()
                .state(TaskState.KILLED)
                .reason(stopReason(run))
                .ended(when)
                .note(REPLACED)
                .build();
    }

    private static @Nullable Reason stopReason(Task run) {
        return run.state() == TaskState.UNKNOWN ? Reason.NODE_FAILURE : run.reason();
    }

    private static Instant created(Task run) {
        return requireNonNullElse(run.created(), run.stamp().time());
    }
}
