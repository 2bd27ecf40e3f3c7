package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import org.jspecify.annotations.Nullable;

/** The cause of a stop, parsed from an allocation's description text. */
public enum StopNotice {
    PREEMPTED,
    TIMED_OUT,
    NODE_LOST,
    NODE_TAINTED,
    DUPLICATE,
    UPDATED,
    NOT_NEEDED;

    /** Several descriptions contain "not needed", so the more exact phrases go first. */
    static @Nullable StopNotice read(Fields allocation) {
        String description = allocation.get("DesiredDescription").prose();
        if (allocation.get("ClientDescription").prose().contains("max_run_duration")) {
            return TIMED_OUT;
        }
        if (description.contains("node is down")) {
            return NODE_LOST;
        }
        if (description.contains("tainted")) {
            return NODE_TAINTED;
        }
        if (description.contains("reconnect")) {
            return DUPLICATE;
        }
        if (description.contains("being updated")) {
            return UPDATED;
        }
        return description.contains("not needed") ? NOT_NEEDED : null;
    }
}
