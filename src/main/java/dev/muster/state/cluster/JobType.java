package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** How a job is placed, and whether its tasks are meant to end. */
public enum JobType {
    SERVICE,
    BATCH,
    SYSTEM,
    SYSBATCH;

    /** Whether it runs once on each suitable node, whatever its count. */
    public boolean perNode() {
        return this == SYSTEM || this == SYSBATCH;
    }

    public boolean runsToCompletion() {
        return this == BATCH || this == SYSBATCH;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
