package dev.muster.output.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one group. A system or sysbatch job has only {@code available}.
 *
 * @param reserved instances that still serve but already spend budget, because their disruption was allowed or begun
 * @param notStarted of batch work: instances that have a node but have never started; null if there are none
 * @param maxUnavailable null for no limit
 */
@RecordBuilder
public record GroupStats(
        @Nullable Integer desired,
        int available,
        @Nullable Integer unavailable,
        @Nullable Integer unplaced,
        @Nullable Integer notStarted,
        @Nullable Integer reserved,
        @Nullable Integer maxUnavailable) {}
