package dev.muster.state.runtime;

import dev.muster.state.SmallMap;
import java.util.Map;

/** What one key of a stage knows of its output beyond the single rows. */
public final class RowTally {
    /** By stream, the highest {@code seq} among the rows that have no {@link WrittenRow}: removed ones, and history. */
    public Map<String, Long> floors = new SmallMap<>();

    /** When the next row expires. */
    public long due = Long.MAX_VALUE;
}
