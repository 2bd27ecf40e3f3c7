package dev.muster.rules;

import dev.muster.state.Labels;

/** When a readiness check that does not pass keeps its task from serving. */
public enum ReadinessMode {
    /**
     * Only if no serving task of the group passes its readiness checks, since a leader's standbys fail them by design.
     */
    GROUP,
    /** Always, like any other check. */
    INSTANCE,
    IGNORE;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
