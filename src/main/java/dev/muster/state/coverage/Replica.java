package dev.muster.state.coverage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group of a system job on one node, as {@code system-outage} counts it.
 *
 * @param grace the state that it is in while its grace runs; null if it has none
 * @param until when time alone will change its state
 * @param tried whether the node shows that the group has served or failed
 * @param millisToServe how long its last timed task here took to serve
 * @param lapses all the changes that time alone will make, in order
 */
public record Replica(
        State state,
        @Nullable State grace,
        long graceSince,
        long until,
        boolean tried,
        @Nullable Long millisToServe,
        List<Lapse> lapses) {

    /** That of one whose state time does not change. */
    public Replica(State state, boolean tried, @Nullable Long millisToServe) {
        this(state, null, 0, Long.MAX_VALUE, tried, millisToServe, List.of());
    }

    /** The change of state at the end of an excuse. */
    public record Lapse(long time, State from, State to) {}

    /** Whether it serves, and why not. */
    public enum State {
        SERVING,
        /** It serves on a node that is retiring or no longer fits, and so is not missed if it stops. */
        SURPLUS,
        /** Its node is retiring. */
        RETIRING,
        /** Its node is retiring but still in service, and its task there has crashed. It spends no budget. */
        CRASHED_RETIRING,
        /** The node or the job is new, and its grace runs. */
        JOINING,
        /** The node is back after it was lost, and its grace runs. */
        RETURNING,
        /** The node is back from maintenance, and its grace runs. */
        RESUMING,
        /** A rolling update excuses it. */
        UPDATING,
        /** It is expected, and has no excuse. */
        MISSING,
        /** The node is up, but drains or takes no new work. */
        DRAINED,
        /** The node is in a planned shutdown. */
        SHUT_DOWN,
        /** The node has not come back from one in time. */
        OVERDUE,
        /** The node went down unplanned. */
        LOST
    }
}
