package dev.muster.rules.job;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.Health;
import dev.muster.state.Instance;
import dev.muster.state.Reason;
import dev.muster.state.Task;
import dev.muster.state.TaskState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the change from one report of a task to the next: whether it crashed, and why its instance is down. */
final class Causes {
    private Causes() {}

    /** Why a task stops or stopped, with the default of its state. */
    static @Nullable Reason reason(Task task) {
        if (task.reason() != null) {
            return task.reason();
        }
        return switch (task.state()) {
            case FAILED -> Reason.FAILURE;
            case LOST, UNKNOWN -> Reason.NODE_FAILURE;
            case PENDING, STARTING, RUNNING, STOPPING, SUCCEEDED, KILLED -> null;
        };
    }

    /** How often the task crashed between the two reports. The restarts of a task seen for the first time are old. */
    static int crashes(@Nullable Task before, Task after) {
        if (before == null) {
            return Counts.one(failed(after) && !after.baseline());
        }
        return restarts(before, after) + Counts.one(failed(after) && !failed(before));
    }

    /** The instance's cause after this change. A fault stands until the instance serves again. */
    static @Nullable Reason next(@Nullable Reason cause, @Nullable Task before, Task after) {
        Reason signal = signal(after);
        if (before != null && restarts(before, after) > 0) {
            signal = Reason.FAILURE;
        } else if (signal == null || (before != null && signal == signal(before))) {
            return cause;
        }
        // A snapshot does not show whether the instance served between two of its tasks.
        boolean faultStands = cause != null && cause.fault() && !(before == null && after.baseline());
        if (faultStands && !signal.fault()) {
            return cause;
        }
        return signal == Reason.REQUEST ? null : signal;
    }

    /** The cause, unless an open task shows a fault that began while another still served, and so was not kept. */
    static @Nullable Reason standing(@Nullable Reason cause, List<Task> open) {
        for (Task task : open) {
            Reason signal = signal(task);
            if (signal != null && signal.fault() && !task.stoppedOnPurpose() && (cause == null || !cause.fault())) {
                return signal;
            }
        }
        return cause;
    }

    /** The recent task that gave an instance this cause, or else its newest: a replacement runs on another node. */
    static Task culprit(JobState jobState, Instance instance, @Nullable Reason cause) {
        List<Task> recent = instance.tasks().latest().stream()
                .map(mark -> jobState.task(mark.id()).task())
                .toList();
        return recent.stream()
                .filter(task -> signal(task) == cause || (cause == Reason.FAILURE && task.restarts() > 0))
                .findFirst()
                .orElse(recent.get(0));
    }

    /** What this report alone says about why the task does not serve. */
    private static @Nullable Reason signal(Task task) {
        if (!InstanceAvailability.down(task)) {
            return null;
        }
        if (task.state() == TaskState.LOST || task.state() == TaskState.UNKNOWN) {
            return Reason.NODE_FAILURE;
        }
        if (failed(task)) {
            return task.reason() == Reason.NODE_FAILURE ? Reason.NODE_FAILURE : Reason.FAILURE;
        }
        boolean unhealthy =
                task.state() == TaskState.RUNNING && task.health() == Health.UNHEALTHY && !task.stopWanted();
        return unhealthy ? Reason.FAILURE : task.reason();
    }

    /** A task that exits with an error because it was told to stop has not failed. */
    private static boolean failed(Task task) {
        Reason reason = task.reason();
        return task.state() == TaskState.FAILED && (reason == null || reason.fault() || !task.stopWanted());
    }

    private static int restarts(Task before, Task after) {
        boolean asked = after.reason() == Reason.RESTART || after.reason() == Reason.SLA_AWARE_RESTART;
        return asked ? 0 : Math.max(0, after.restarts() - before.restarts());
    }
}
