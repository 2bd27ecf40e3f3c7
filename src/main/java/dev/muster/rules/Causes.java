package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the change from one report of a task to the next: whether it crashed, and why its instance is down. */
public final class Causes {
    private Causes() {}

    /** Why a task stops or stopped, with the default of its state. */
    public static @Nullable Reason reason(Task task) {
        if (task.reason() != null) {
            return task.reason();
        }
        return switch (task.state()) {
            case FAILED -> Reason.FAILURE;
            case LOST, UNKNOWN -> Reason.NODE_FAILURE;
            case PENDING, STARTING, RUNNING, STOPPING, SUCCEEDED, KILLED -> null;
        };
    }

    /**
     * How often each process of a service's or system job's task crashed between two reports. The key is empty where the
     * scheduler does not say which process it was. The restarts of a task that is seen for the first time are old.
     */
    public static Map<Optional<String>, Integer> crashes(@Nullable Task before, Task after) {
        boolean failed = failed(after, false) && (before == null ? !after.baseline() : !failed(before, false));
        int restarts = before == null ? 0 : restarts(before, after);
        if (!failed && restarts == 0) {
            return Map.of();
        }
        Map<Optional<String>, Integer> crashes = new LinkedHashMap<>();
        Map<String, Integer> byProcess = after.processRestarts();
        if (before == null || restarts == 0 || byProcess == null) {
            Counts.add(crashes, Optional.empty(), restarts);
        } else if (before.processRestarts() == null && before.restarts() > 0) {
            // The earlier report has only the sum, which shows no more than that some process crashed.
            Counts.add(crashes, Optional.empty(), 1);
        } else {
            Map<String, Integer> earlier = requireNonNullElse(before.processRestarts(), Map.of());
            byProcess.forEach((process, count) ->
                    Counts.add(crashes, Optional.of(process), Math.max(0, count - Counts.of(earlier, process))));
        }
        Counts.add(crashes, Optional.ofNullable(after.failedProcess()), Counts.one(failed));
        return crashes;
    }

    /** The instance's cause after this change. A fault stands until the instance serves again. */
    public static @Nullable Reason next(@Nullable Reason cause, @Nullable Task before, Task after, boolean meantToEnd) {
        if (after.paused()) {
            return null;
        }
        if (before != null && before.stoppedOnPurpose() && after.state() == TaskState.LOST) {
            // The instance had already done without this task, and its replacement may be fine elsewhere.
            return cause;
        }
        Reason signal = signal(after, meantToEnd);
        if (before != null && (restarts(before, after) > 0 || lostProcess(before, after))) {
            signal = Reason.FAILURE;
        } else if (signal == null || (before != null && signal == signal(before, meantToEnd))) {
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
    public static @Nullable Reason standing(@Nullable Reason cause, List<Task> open) {
        for (Task task : open) {
            Reason signal = signal(task, false);
            if (signal != null && signal.fault() && !task.stoppedOnPurpose() && (cause == null || !cause.fault())) {
                return signal;
            }
        }
        return cause;
    }

    /** Of an instance's recent tasks, the one that gave it this cause, or else the newest: a replacement runs on another node. */
    public static Task culprit(List<Task> recent, @Nullable Reason cause) {
        return recent.stream()
                .filter(task -> signal(task, false) == cause || (cause == Reason.FAILURE && task.restarts() > 0))
                .findFirst()
                .orElse(recent.get(0));
    }

    /** What this report alone says about why the task does not serve. */
    public static @Nullable Reason signal(Task task, boolean meantToEnd) {
        if (!InstanceAvailability.down(task)) {
            return null;
        }
        if (task.state() == TaskState.LOST || task.state() == TaskState.UNKNOWN) {
            return Reason.NODE_FAILURE;
        }
        if (failed(task, meantToEnd)) {
            return task.reason() == Reason.NODE_FAILURE ? Reason.NODE_FAILURE : Reason.FAILURE;
        }
        boolean unhealthy =
                task.state() == TaskState.RUNNING && task.fitness() == Health.UNHEALTHY && !task.stopWanted();
        return unhealthy ? Reason.FAILURE : task.reason();
    }

    /** A task that exits because it was told to stop has not failed. One that should run for ever has, with any code. */
    private static boolean failed(Task task, boolean meantToEnd) {
        Reason reason = task.reason();
        if (task.state() == TaskState.SUCCEEDED) {
            return !meantToEnd && !task.stopWanted() && !task.retired() && (reason == null || reason.fault());
        }
        return task.state() == TaskState.FAILED && (reason == null || reason.fault() || !task.stopWanted());
    }

    /** Whether a main process has exited unasked from a task that goes on. */
    private static boolean lostProcess(Task before, Task after) {
        return before.state() == TaskState.RUNNING
                && before.health() != Health.MAIN_DOWN
                && after.health() == Health.MAIN_DOWN
                && after.state().active()
                && !after.stopWanted()
                && after.reason() == null;
    }

    private static int restarts(Task before, Task after) {
        return restartAsked(after) || before.paused() || after.paused()
                ? 0
                : Math.max(0, after.restarts() - before.restarts());
    }

    /** Whether the task's latest restart followed a crash, as far as this report alone shows. */
    public static boolean hasCrashed(Task task) {
        return task.restarts() > 0 && !restartAsked(task) && !task.paused();
    }

    private static boolean restartAsked(Task task) {
        return task.reason() == Reason.RESTART || task.reason() == Reason.SLA_AWARE_RESTART;
    }
}
