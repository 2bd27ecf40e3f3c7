package dev.muster.log.row;

import dev.muster.state.Labels;

/** Why a system job is not on a node. Every constant but the last means that it is not expected there. */
public enum Absence {
    JOB_STOPPED,
    PARENT_JOB,
    OTHER_POOL,
    CONSTRAINT,
    MISSING_DRIVER,
    MISSING_HOST_VOLUME,
    MISSING_CSI_PLUGIN,
    MISSING_HOST_NETWORK,
    MISSING_NETWORK_MODE,
    MISSING_DEVICE,
    JOINED_LATER,
    PAUSED,
    NODE_DOWN,
    NODE_DRAINING,
    NODE_INELIGIBLE,
    NOT_PLACED;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }

    /** Whether only the node's present state keeps the job off it. */
    public boolean outOfService() {
        return this == NODE_DOWN || this == NODE_DRAINING || this == NODE_INELIGIBLE;
    }
}
