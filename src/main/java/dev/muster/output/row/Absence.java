package dev.muster.output.row;

import dev.muster.state.Labels;

/** Why a system job is not expected on a node or, for the last, why an expected one is missing. */
public enum Absence {
    JOB_STOPPED,
    PARENT_JOB,
    OTHER_POOL,
    CONSTRAINT,
    NODE_DOWN,
    NODE_DRAINING,
    NODE_INELIGIBLE,
    NOT_PLACED;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
