package dev.muster.state.job;

/** The timing of a service's group that lacks instances, as of its last judgement. A time is 0 if it does not apply. */
public final class Downtime {
    /** Since when it lacks instances. */
    public long since;

    /** Since when it lacks more than its budget allows, excused or not. */
    public long overBudgetSince;

    /** Since when nothing serves. */
    public long outageSince;

    /** When it became wanted, while nothing has served since and its grace runs. */
    public long startingSince;

    /** How many of the missing instances have an excuse. */
    public int excused;
}
