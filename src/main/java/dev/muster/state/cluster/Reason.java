package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** Why a task stops or stopped. */
public enum Reason {
    FAILURE,
    NODE_FAILURE,
    MAINTENANCE,
    UPDATE,
    PREEMPTION,
    RESTART,
    SLA_AWARE_RESTART,
    DEADLINE,
    REQUEST;

    /** Whether the stop was unplanned. */
    public boolean fault() {
        return this == FAILURE || this == NODE_FAILURE;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
