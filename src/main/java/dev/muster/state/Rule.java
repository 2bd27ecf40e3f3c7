package dev.muster.state;

/** The conditions that raise a violation. */
public enum Rule {
    AVAILABILITY,
    COVERAGE,
    CRASH_LOOP,
    PENDING,
    BATCH_FAILED,
    NODE_DOWN,
    DEVICE_UNHEALTHY,
    SOURCE_STALE;

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
