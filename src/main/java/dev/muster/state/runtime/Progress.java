package dev.muster.state.runtime;

import java.util.List;

/**
 * How far one key of a stage has got in clock time.
 *
 * <p>This and the tallies are mutable, because nearly every update changes them.
 */
public final class Progress {
    public long clock;

    /** Whether updates were applied at {@link #clock} and have not been judged yet. */
    public boolean unsettled;

    /** The stored events that wait for the watermark. */
    public List<EventPage> pages = List.of();

    /** The time of the key's one event-time timer. */
    public long timer = Long.MAX_VALUE;

    public RowTally rows = new RowTally();

    public FindingSchedule findings = new FindingSchedule();
}
