package dev.muster.state.cluster;

/** What a job's rolling update is doing, as far as that excuses instances that do not serve. */
public enum UpdatePhase {
    /** There is none, or it needs a person: it is paused or awaits promotion. */
    NONE,
    ROLLING,
    /** It waits for its turn, as in a region whose peers go first, and places nothing meanwhile. */
    WAITING,
    /** The scheduler does not report this job's updates, so a task that was stopped for one is the only sign. */
    UNREPORTED
}
