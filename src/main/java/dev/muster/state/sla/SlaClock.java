package dev.muster.state.sla;

import java.util.ArrayList;
import java.util.List;

/** A stopwatch that runs only while every source can be trusted. The SLA figures of all groups are timed by it. */
public final class SlaClock {
    /** The clock time that it has reached. Every {@link SlaTally} is of this time's day. */
    public long at;

    /** How long it has run. */
    public long measuredMillis;

    public long lastEvent;

    /** One for each source, the one that reported last at the end. */
    public List<SourceLease> leases = new ArrayList<>();

    /** How many groups have a tally. */
    public int groups;

    /** When the day's rows were last looked through, to write those that are due. */
    public long lastWrite;

    /** Whether that is to happen once the instant is settled. */
    public boolean writeDue;
}
