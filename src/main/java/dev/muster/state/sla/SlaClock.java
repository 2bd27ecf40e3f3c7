package dev.muster.state.sla;

/** A stopwatch that runs only while every source can be trusted. The SLA figures of all groups are timed by it. */
public final class SlaClock {
    /** Every shard learns of every window, and only the first enters them in the journal. */
    public boolean firstShard;

    /** The clock time that it has reached. Every {@link SlaTally} is of this time's day. */
    public long at;

    /** How long it has run. */
    public long measuredMillis;

    public long lastEvent;

    /** From the latest span of trust: its end, and whether it is that of a replay. */
    public long trustedUntil = Long.MAX_VALUE;

    public boolean ended;

    /** When a maintenance window next begins or ends. */
    public long windowsDue = Long.MAX_VALUE;

    /** How many groups have a tally. */
    public int groups;

    /** When the day's rows were last looked through, to write those that are due. */
    public long lastWrite;

    /** Whether that is to happen once the instant is settled. */
    public boolean writeDue;
}
