package dev.muster.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sum of the shares of a group's instances, and the state of the group's rules. */
public final class GroupTally {
    public int instances;
    public int serving;
    public int placed;
    public int wanted;
    public int retired;
    public int reserved;
    public Map<Outage, Integer> outages = new SmallMap<>();
    public Map<Outcome, Integer> outcomes = new SmallMap<>();

    /** The causes left behind by instances without a desired number, until others serve in their place. */
    public Map<Reason, Integer> vacated = new SmallMap<>();

    /** The desired count at the last judgement. */
    public int desired;

    /** When {@link #desired} last rose. */
    public long rose;

    /** When a rise that has not been judged yet really happened, if that was before it was reported. */
    public @Nullable Long rising;

    /** The latest time from which one instance has crashed {@link #loopCrashes} times; null if none has. */
    public @Nullable Long loopBegan;

    /** The {@code restarts} setting under which {@link #loopBegan} was found. */
    public int loopCrashes;

    public @Nullable Episode availability;
    public @Nullable Episode crashLoop;
}
