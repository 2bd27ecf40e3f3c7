package dev.muster.state.runtime;

/** When one key next renders the findings of its rules. */
public final class FindingSchedule {

    /** Never if they are current. */
    public long due = Long.MAX_VALUE;
}
