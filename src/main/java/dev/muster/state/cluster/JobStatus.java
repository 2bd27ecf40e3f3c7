package dev.muster.state.cluster;

import dev.muster.state.Labels;

/** The job status that the scheduler reports. It flaps for services, so only batch jobs depend on it. */
public enum JobStatus {
    PENDING,
    RUNNING,
    DEAD;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
