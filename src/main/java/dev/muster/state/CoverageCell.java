package dev.muster.state;

import org.jspecify.annotations.Nullable;

/**
 * A system or sysbatch job on one node of its datacenters.
 *
 * @param counted the status under which its job's tally has it; null if it is not expected
 * @param problem what is wrong, as a clause; null unless the job is missed there
 */
public record CoverageCell(
        Subject subject,
        @Nullable String counted,
        @Nullable String problem,
        @Nullable Episode episode) {}
