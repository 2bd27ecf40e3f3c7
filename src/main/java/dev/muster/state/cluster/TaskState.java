package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** The state of one run, in any scheduler. */
public enum TaskState {
    /** No node yet. */
    PENDING,
    STARTING,
    RUNNING,
    STOPPING,
    UNKNOWN,
    SUCCEEDED,
    KILLED,
    FAILED,
    LOST;

    /** Whether the task holds a place on a node. */
    public boolean active() {
        return this != PENDING && !ended();
    }

    public boolean ended() {
        return switch (this) {
            case PENDING, STARTING, RUNNING, STOPPING, UNKNOWN -> false;
            case SUCCEEDED, KILLED, FAILED, LOST -> true;
        };
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
