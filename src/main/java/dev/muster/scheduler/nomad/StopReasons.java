package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.TaskNote;
import org.jspecify.annotations.Nullable;

/** Tells why an allocation stops. It is decided once, since a later plan can rewrite an ended one's description. */
final class StopReasons {
    private StopReasons() {}

    /** The reason to store, or null if the allocation is not stopping or Nomad gives no sign of why. */
    static @Nullable Reason decide(Allocation allocation, TaskNote note, @Nullable Job job) {
        return switch (allocation.state()) {
            case PENDING, STARTING, RUNNING, SUCCEEDED -> null;
            case FAILED -> Reason.FAILURE;
            case LOST -> Reason.NODE_FAILURE;
            case UNKNOWN -> allocation.stopWanted() ? Reason.NODE_FAILURE : null;
            case STOPPING, KILLED -> ofChosenStop(allocation, note, job);
        };
    }

    /** The stored reason, or else a transient one: a disconnected node or a requested restart. */
    static @Nullable Reason shown(Allocation allocation, TaskNote note) {
        if (note.stop() != null
                && (allocation.stopWanted() || allocation.state().ended())) {
            return note.stop();
        }
        if (allocation.state() == TaskState.UNKNOWN) {
            return Reason.NODE_FAILURE;
        }
        return allocation.processes().restartTrigger() != null
                        && !allocation.state().ended()
                ? Reason.RESTART
                : null;
    }

    private static @Nullable Reason ofChosenStop(Allocation allocation, TaskNote note, @Nullable Job job) {
        StopNotice notice = allocation.stopNotice();
        Reason asked = note.migration() == null && job != null && job.stopped() ? Reason.REQUEST : note.migration();
        if (notice == null) {
            return asked;
        }
        return switch (notice) {
            case PREEMPTED -> Reason.PREEMPTION;
            case TIMED_OUT -> Reason.DEADLINE;
            case NODE_LOST -> Reason.NODE_FAILURE;
            case NODE_TAINTED -> asked != null || allocation.migrate() ? asked : Reason.MAINTENANCE;
            case DUPLICATE -> requireNonNullElse(asked, Reason.NODE_FAILURE);
            case UPDATED -> requireNonNullElse(asked, Reason.UPDATE);
            case NOT_NEEDED ->
                requireNonNullElse(asked, scaledDown(allocation, note, job) ? Reason.REQUEST : Reason.UPDATE);
        };
    }

    private static boolean scaledDown(Allocation allocation, TaskNote note, @Nullable Job job) {
        if (job == null || job.groups().isEmpty()) {
            return false;
        }
        Group group = job.group(allocation.group());
        if (group == null || group.count() == 0) {
            return true;
        }
        if (note.count() != null) {
            return group.count() < note.count();
        }
        return allocation.instance() != null && allocation.instance() >= group.count();
    }
}
