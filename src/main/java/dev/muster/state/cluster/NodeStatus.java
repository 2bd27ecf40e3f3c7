package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** Whether the scheduler is in touch with a node. */
public enum NodeStatus {
    INITIALIZING,
    READY,
    DISCONNECTED,
    DOWN;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
