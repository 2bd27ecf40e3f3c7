package dev.muster.output.row;

import dev.muster.state.Labels;

/** Why a system job is not on a node. Every constant but the last means that it is not expected there. */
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
