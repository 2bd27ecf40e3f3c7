package dev.muster.state.runtime;

import dev.muster.state.SmallMap;
import java.util.Map;

/** The output bookkeeping of one key that is not specific to a current row. */
public final class RowTally {
    /** By stream, the highest {@code seq} among the rows that have no {@link WrittenRow}: removed ones, and history. */
    public Map<String, Long> floors = new SmallMap<>();

    /** When the next row expires. */
    public long due = Long.MAX_VALUE;
}
