package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** The scheduler's own word on a job. It flickers for services, so only batch work depends on it. */
public enum JobStatus {
    PENDING,
    RUNNING,
    DEAD;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
