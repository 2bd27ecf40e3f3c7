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

/** Compares consecutive reports of a task, to count its crashes and to find why its instance is down. */
public final class Causes {
    private Causes() {}

    /** The task's reported stop reason, or else the one that its state implies. */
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
     * The crashes of each process of a service or system task between two reports. The key is empty if the scheduler
     * does not name the process. Restarts in a task's first report are not counted, since their time is unknown.
     */
    public static Map<Optional<String>, Integer> crashes(@Nullable Task before, Task after) {
        boolean failed = failed(after, false) && (before == null ? !after.baseline() : !failed(before, false));
        return crashes(before, after, failed, before == null ? 0 : restarts(before, after));
    }

    /**
     * The same for batch work. Its crashes count however old they are, so those in a first report do too. A run that
     * was handed back has not failed by itself, and one that has never started is a case for {@code pending}.
     */
    public static Map<Optional<String>, Integer> batchCrashes(@Nullable Task before, Task after) {
        boolean failed = failed(after, true) && !after.returned() && (before == null || !failed(before, true));
        int restarts = before != null ? restarts(before, after) : hasCrashed(after) ? after.restarts() : 0;
        return crashes(before, after, failed, after.notStarted() ? 0 : restarts);
    }

    private static Map<Optional<String>, Integer> crashes(
            @Nullable Task before, Task after, boolean failed, int restarts) {
        if (!failed && restarts == 0) {
            return Map.of();
        }
        Map<Optional<String>, Integer> crashes = new LinkedHashMap<>();
        Map<String, Integer> byProcess = after.processRestarts();
        if (restarts == 0 || byProcess == null) {
            Counts.add(crashes, Optional.empty(), restarts);
        } else if (before != null && before.processRestarts() == null && before.restarts() > 0) {
            // The earlier report has no counts per process to subtract, so one unattributed crash is counted.
            Counts.add(crashes, Optional.empty(), 1);
        } else {
            Map<String, Integer> earlier =
                    requireNonNullElse(before == null ? null : before.processRestarts(), Map.of());
            byProcess.forEach((process, count) ->
                    Counts.add(crashes, Optional.of(process), Math.max(0, count - Counts.of(earlier, process))));
        }
        Counts.add(crashes, Optional.ofNullable(after.failedProcess()), Counts.one(failed));
        return crashes;
    }

    /** The instance's cause after this change. A planned reason replaces no fault until the instance serves. */
    public static @Nullable Reason next(@Nullable Reason cause, @Nullable Task before, Task after, boolean meantToEnd) {
        if (after.paused()) {
            return null;
        }
        if (before != null && before.stoppedOnPurpose() && after.state() == TaskState.LOST) {
            // Losing a task that was already being stopped is no new fault: its replacement may be healthy elsewhere.
            return cause;
        }
        Reason signal = signal(after, meantToEnd);
        if (before != null && (restarts(before, after) > 0 || lostProcess(before, after))) {
            signal = Reason.FAILURE;
        } else if (signal == null || (before != null && signal == signal(before, meantToEnd))) {
            return cause;
        }
        // A task first seen in a snapshot resets the fault, since the instance may have served in between.
        boolean faultStands = cause != null && cause.fault() && !(before == null && after.baseline());
        if (faultStands && !signal.fault()) {
            return cause;
        }
        return signal == Reason.REQUEST ? null : signal;
    }

    /** The cause, or else an open task's fault, which went unrecorded if another task was serving at the time. */
    public static @Nullable Reason standing(@Nullable Reason cause, List<Task> open) {
        for (Task task : open) {
            Reason signal = signal(task, false);
            if (signal != null && signal.fault() && !task.stoppedOnPurpose() && (cause == null || !cause.fault())) {
                return signal;
            }
        }
        return cause;
    }

    /**
     * The recent task that shows this cause, or else the newest. Summaries name its node, not that of its replacement.
     */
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

    /** Whether the task failed. A requested exit is no failure; a service's own exit is one, even with code 0. */
    private static boolean failed(Task task, boolean meantToEnd) {
        Reason reason = task.reason();
        if (task.state() == TaskState.SUCCEEDED) {
            return !meantToEnd && !task.stopWanted() && !task.retired() && (reason == null || reason.fault());
        }
        return task.state() == TaskState.FAILED && (reason == null || reason.fault() || !task.stopWanted());
    }

    /** Whether the main process has exited unexpectedly while the task stays active. */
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
