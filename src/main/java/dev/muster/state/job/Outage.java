package dev.muster.state.job;

import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.UpdatePhase;
import org.jspecify.annotations.Nullable;

/**
 * Why an instance does not serve, and since when. The times start its grace periods, and are 0 where none applies.
 *
 * @param cause null for a new instance
 * @param active whether it has a task on a node
 * @param wantedSince when it became one of the desired instances
 * @param downSince when it last served or became wanted
 * @param twin of a vacancy: the id of the last task that stood for it, if that shares its number with another
 */
public record Outage(
        @Nullable Reason cause,
        boolean active,
        long wantedSince,
        long downSince,
        @Nullable String twin) {
    public Outage(@Nullable Reason cause, boolean active, long wantedSince, long downSince) {
        this(cause, active, wantedSince, downSince, null);
    }

    /** That of an instance that has just become wanted, and has no task yet. */
    public static Outage added(long time) {
        return new Outage(null, false, time, time);
    }

    /** Whether grace or a rolling update can excuse it. */
    public boolean excusable() {
        return cause == null || cause == Reason.UPDATE;
    }

    /** Whether an update in this phase excuses it, for as long as the instance's update grace lasts. */
    public boolean excusedBy(UpdatePhase phase) {
        return switch (phase) {
            case NONE -> false;
            case ROLLING -> excusable() && active;
            case WAITING -> excusable();
            case UNREPORTED -> cause == Reason.UPDATE && active;
        };
    }

    public Outage withTask() {
        return new Outage(cause, true, wantedSince, downSince);
    }

    /** The vacancy of this twin, or of none. */
    public Outage heldBy(@Nullable String task, boolean onNode) {
        return new Outage(cause, onNode, wantedSince, downSince, task);
    }
}
