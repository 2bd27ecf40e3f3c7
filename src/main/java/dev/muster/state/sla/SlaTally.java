package dev.muster.state.sla;

import dev.muster.state.cluster.JobId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One group's SLA figures for the current day. */
public final class SlaTally {
    public @Nullable JobId job;
    public String group = "";

    /** Null while the group is not wanted. */
    public @Nullable GroupSample sample;

    /** These three are those of its latest sample. The severity is empty if 0.2.0 stored that. */
    public double objective;

    public Map<String, String> labels = Map.of();
    public String severity = "";

    /** By id, the maintenance windows that are for it and not over, and from when each counts. */
    public Map<String, Long> windows = new HashMap<>();

    /** Whether one of them covers it now. */
    public boolean inMaintenance;

    /** The reading of the {@link SlaClock} up to which the sums go. */
    public long summedTo;

    public long measuredMillis;
    public long downMillis;
    public long startingMillis;
    public long maintenanceMillis;
    public long overBudgetMillis;
    public long outageMillis;

    /** This and {@link #missingMillis} add up the time of each instance. */
    public long wantedMillis;

    public Map<String, Long> missingMillis = new HashMap<>();
    public int incidents;

    /** Seconds, rounded up to two significant digits, to the number of tasks that took so long. */
    public Map<Long, Integer> secondsToServe = new HashMap<>();

    /** Whether an event has changed it since its row was written. Elapsed time alone does not set this. */
    public boolean changed;

    /** When its row was written. */
    public long written;
}
