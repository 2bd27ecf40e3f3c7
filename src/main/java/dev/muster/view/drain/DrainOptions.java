package dev.muster.view.drain;

import java.time.Duration;
import java.util.List;

/**
 * How a drain is judged, and how long its answer may take.
 *
 * @param paced whether the drain has no deadline, so that the scheduler moves a few of a group at a time
 * @param requireRoom whether a stranded group blocks
 * @param trustDeployment whether an instance whose checks nobody polls counts by its deployment's verdict
 * @param allowed the ids or names of the jobs that do not block
 * @param allowGaps whether to answer although updates were lost
 * @param timeout how long to wait for fresh data
 */
public record DrainOptions(
        boolean paced,
        boolean requireRoom,
        boolean trustDeployment,
        List<String> allowed,
        boolean allowStale,
        boolean allowGaps,
        Duration timeout) {}
