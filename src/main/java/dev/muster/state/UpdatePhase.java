package dev.muster.state;

/** What a job's rolling update is doing, as far as that excuses instances that do not serve. */
public enum UpdatePhase {
    /** There is none, or it needs a person: it is paused or awaits promotion. */
    NONE,
    ROLLING,
    /** It waits for its turn, as in a region whose peers go first, and places nothing meanwhile. */
    WAITING,
    /** The scheduler does not report this job's updates, so a task that was stopped for one is the only sign. */
    UNREPORTED;

    /** Whether it excuses this outage, for as long as the instance's update grace lasts. */
    public boolean excuses(Outage outage) {
        return switch (this) {
            case NONE -> false;
            case ROLLING -> outage.excusable() && outage.active();
            case WAITING -> outage.excusable();
            case UNREPORTED -> outage.cause() == Reason.UPDATE && outage.active();
        };
    }
}
