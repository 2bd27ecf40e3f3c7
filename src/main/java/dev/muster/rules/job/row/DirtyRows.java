package dev.muster.rules.job.row;

import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.Presence;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a job that may have changed since they were written. The marks are not part of Flink's state, so the rows
 * are written before the key leaves the cache.
 */
public final class DirtyRows {
    private boolean stats;

    /** The newest of {@code runs}, by task. They are kept whole, as a task may expire before its row is written. */
    private final Map<String, RunRow> runs = new LinkedHashMap<>();

    /** Those of {@code client-status}, by node. */
    private final Set<String> nodes = new LinkedHashSet<>();

    private boolean urgent;

    public void markStats() {
        stats = true;
    }

    public void markNode(String node) {
        nodes.add(node);
    }

    public void putRun(RunRow row) {
        runs.put(row.task(), row);
    }

    /**
     * Forces a write at the end of this instant, because an outage began or ended. Deferred, it could be cancelled out
     * by the opposite change in the same mini-batch.
     */
    public void markUrgent() {
        urgent = true;
    }

    /** Returns and clears the flag that {@link #markUrgent} sets. */
    public boolean takeUrgent() {
        boolean was = urgent;
        urgent = false;
        return was;
    }

    /** Every change marks {@code job-stats}, so that mark stands for all. */
    public boolean isEmpty() {
        return !stats;
    }

    /**
     * Writes the marked rows.
     *
     * @param exists false to remove the job's row of {@code job-stats}
     * @param presences what the job has on a node
     */
    public void write(
            JobView view, boolean exists, Function<String, @Nullable Presence> presences, RuleContext context) {
        runs.values().forEach(context::put);
        runs.clear();
        writeNodes(view, presences, context);
        JobId id = view.job().id();
        if (stats && !exists) {
            context.remove(StreamName.JOB_STATS, List.of(id.namespace(), id.job()));
        } else if (stats && view.policy().writes(StreamName.JOB_STATS)) {
            context.put(JobStatsRows.of(view));
        }
        stats = false;
    }

    /** Writes the marked rows of {@code client-status} alone. */
    public void writeNodes(JobView view, Function<String, @Nullable Presence> presences, RuleContext context) {
        for (String node : nodes) {
            ServiceStatus.write(view.job().id(), node, presences.apply(node), view.policy(), context);
        }
        nodes.clear();
    }
}
