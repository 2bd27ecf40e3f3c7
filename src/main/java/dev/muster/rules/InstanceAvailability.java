package dev.muster.rules;

import dev.muster.input.update.Disruption;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import org.jspecify.annotations.Nullable;

/** Peloton's two views of an instance: its class for the gate, and whether it counts as down. */
public final class InstanceAvailability {
    /** An instance's class. Only an unavailable one spends budget. */
    public enum Availability {
        AVAILABLE,
        UNAVAILABLE,
        KILLED,
        DELETED
    }

    private InstanceAvailability() {}

    /**
     * Classifies an instance by its current task.
     *
     * @param goal the instance's; null if it is none of the three
     * @param superseded whether another task or another version is desired
     */
    public static Availability classify(Task task, Disruption.@Nullable Goal goal, boolean superseded) {
        if (goal == Disruption.Goal.DELETE) {
            return Availability.DELETED;
        }
        if (goal == Disruption.Goal.STOP) {
            return Availability.KILLED;
        }
        if (task.reason() != null) {
            return spendsBudget(task.reason()) ? Availability.UNAVAILABLE : Availability.KILLED;
        }
        if (superseded) {
            return Availability.KILLED;
        }
        return goal == Disruption.Goal.RUN && serving(task) ? Availability.AVAILABLE : Availability.UNAVAILABLE;
    }

    /** Peloton's count for its violation gauge, which leaves out an instance in an unknown state. */
    public static boolean countsAsDown(Task task, Disruption.@Nullable Goal goal) {
        return goal == Disruption.Goal.RUN && task.state() != TaskState.UNKNOWN && !serving(task);
    }

    /** Whether a task runs, is meant to, is fit to, and gets live traffic. Unknown is not serving. */
    public static boolean serving(Task task) {
        Health fitness = task.fitness();
        boolean fit = fitness == Health.UNCHECKED || fitness == Health.HEALTHY;
        return fit && !task.stopWanted() && !task.standby() && !task.paused() && task.state() == TaskState.RUNNING;
    }

    /** Whether a task counts as serving although its check results cannot be fetched. */
    public static boolean servingInDoubt(Task task) {
        return checksUnknown(task) && serving(task);
    }

    /** Whether a task runs, is meant to, and has check results that cannot be fetched. */
    public static boolean checksUnknown(Task task) {
        return checks(task, Checks.Knowledge.UNKNOWN);
    }

    /** Whether a task runs, is meant to, and has checks that nobody polls. */
    public static boolean checksUnseen(Task task) {
        return checks(task, Checks.Knowledge.UNSEEN);
    }

    private static boolean checks(Task task, Checks.Knowledge knowledge) {
        return task.checks() != null
                && task.checks().knowledge() == knowledge
                && task.state() == TaskState.RUNNING
                && !task.stopWanted();
    }

    /**
     * Whether a desired instance with this task spends budget. Peloton would call a preempted or restarted instance
     * killed, which frees its budget although it is down; so such reasons are left out.
     */
    public static boolean unavailable(Task task) {
        Reason reason = task.reason();
        Task plain = reason == null || spendsBudget(reason)
                ? task
                : task.edit().reason(null).build();
        return classify(plain, Disruption.Goal.RUN, false) == Availability.UNAVAILABLE;
    }

    /** Whether a desired instance with this task is known not to serve, or cannot be shown to. */
    public static boolean down(Task task) {
        return task.state() == TaskState.UNKNOWN || countsAsDown(task, Disruption.Goal.RUN);
    }

    private static boolean spendsBudget(Reason reason) {
        return reason == Reason.MAINTENANCE || reason == Reason.UPDATE || reason == Reason.FAILURE;
    }
}
