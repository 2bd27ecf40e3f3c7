package dev.muster.log.row;

import dev.muster.state.job.GroupState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one group. A system or sysbatch job has only {@code available} and those of checks.
 *
 * @param state of a service that is meant to serve; read it through {@code Allowance.stateOf}
 * @param abandoned those of a service's {@code unplaced} that the scheduler will not try again; null if there are none
 * @param outageAllowed true if there is a limit, but the budget accepts that nothing serves; otherwise null
 * @param reserved instances that still serve but already spend budget, because their disruption was allowed or begun
 * @param notStarted of batch work: instances that have a node but have never started; null if there are none
 * @param maxUnavailable null for no limit
 * @param displaced of batch work: instances that were preempted, drained or lost, and wait for a new task; null if none
 * @param message why the scheduler cannot place more of it, in its own words
 * @param failingChecks the checks that keep a running task from serving; null if there are none
 * @param unknownChecks running tasks whose check results cannot be fetched; null if there are none
 * @param unseenChecks running tasks whose checks nobody polls; null if there are none
 * @param minUptime of a service, in seconds; null also in the output of a release that did not apply it
 * @param migrateMaxParallel of a service: how many instances a drain without a deadline moves at a time, if known
 */
@RecordBuilder
public record GroupStats(
        @Nullable GroupState state,
        @Nullable Integer desired,
        int available,
        @Nullable Integer unavailable,
        @Nullable Integer unplaced,
        @Nullable Integer abandoned,
        @Nullable Integer notStarted,
        @Nullable Integer displaced,
        @Nullable Integer reserved,
        @Nullable Integer maxUnavailable,
        @Nullable Boolean outageAllowed,
        @Nullable String message,
        @Nullable List<String> failingChecks,
        @Nullable Integer unknownChecks,
        @Nullable Integer unseenChecks,
        @Nullable Long minUptime,
        @Nullable Integer migrateMaxParallel) {}
