package dev.muster.rules.job.view;

import dev.muster.log.row.GroupStats;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.RunTally;
import java.util.Map;

/**
 * A job's counts.
 *
 * @param states how many of its tasks are in each state
 * @param waiting the pending tasks, plus the desired instances that have no task
 * @param queued whether batch work waits for its next run
 */
public record JobFigures(
        Map<String, GroupStats> groups, Map<TaskState, Integer> states, int waiting, boolean queued, RunTally runs) {}
