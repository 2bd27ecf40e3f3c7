package dev.muster.log.row;

import dev.muster.state.Labels;

/** How a job fares on one node, in the words of Nomad's UI. */
public enum ClientStatus {
    QUEUED,
    NOT_SCHEDULED,
    STARTING,
    RUNNING,
    COMPLETE,
    DEGRADED,
    FAILED,
    LOST,
    UNKNOWN;

    @Override
    public String toString() {
        return this == NOT_SCHEDULED ? "notScheduled" : Labels.kebab(this);
    }
}
