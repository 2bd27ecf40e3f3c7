package dev.muster.rules.job;

import dev.muster.log.row.RunRow;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The rows of a job that may have changed since they were written. */
final class DirtyRows {
    boolean stats;

    /** The newest of {@code runs}, by task. They are kept whole, as a task may expire before its row is written. */
    final Map<String, RunRow> runs = new LinkedHashMap<>();

    /** Those of {@code client-status}, by node. */
    final Set<String> nodes = new LinkedHashSet<>();

    /** Whether an outage began or ended. Merged with the opposite change, that would leave no trace in the history. */
    boolean urgent;
}
