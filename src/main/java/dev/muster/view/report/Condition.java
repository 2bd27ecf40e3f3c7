package dev.muster.view.report;

import dev.muster.state.Labels;

/** How a job fares, from worst to best. */
public enum Condition {
    /** It has an open violation. */
    ALERTING,
    /** A group is down, and its violation has not fired. */
    OVER_BUDGET,
    /** It lacks instances or nodes. */
    DEGRADED,
    FAILED,
    /** Its launches or its successes are missing. */
    OVERDUE,
    /** It runs, but not the version that it was last given. */
    UPDATE_FAILED,
    /** It is meant to run on each suitable node, and no node is suitable. */
    NO_NODE,
    /** Its type is one that this version does not know, its coverage has not been written, or a check result is unknown. */
    UNKNOWN,
    PENDING,
    OK,
    SUCCEEDED,
    CANCELLED,
    STOPPED;

    public boolean trouble() {
        return compareTo(UNKNOWN) <= 0;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
