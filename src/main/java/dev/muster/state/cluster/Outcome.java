package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** How batch work ended. */
public enum Outcome {
    SUCCEEDED,
    FAILED,
    CANCELLED;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
