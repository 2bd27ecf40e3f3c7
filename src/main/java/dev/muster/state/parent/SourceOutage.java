package dev.muster.state.parent;

/** The state of {@code schedules}: the source outages that hide the children of periodic jobs. */
public final class SourceOutage {
    /** The end of the latest span of trust. */
    public long trustedUntil;

    /** Whether the last event sent to the parents was SUSPENDED. */
    public boolean suspended;

    /** Whether updates were lost, and RESTARTED is yet to be sent to the parents. */
    public boolean lost;
}
