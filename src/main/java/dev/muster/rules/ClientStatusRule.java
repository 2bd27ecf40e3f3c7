package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ClientStatus;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Allocation;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's status on one node, by the {@code jobClientStatus} rule of Nomad's UI. */
public final class ClientStatusRule {
    private ClientStatusRule() {}

    /**
     * Whether the datacenter matches one of a job's patterns. A job has no status on the nodes of other datacenters.
     */
    public static boolean inDatacenters(List<String> patterns, String datacenter) {
        return patterns.stream().anyMatch(pattern -> Glob.matches(pattern, datacenter));
    }

    /** Whether a job that asks for a pool, or for none, may run on a node of this pool. */
    public static boolean inPool(@Nullable String wanted, @Nullable String pool) {
        return wanted == null || wanted.equals("all") || wanted.equals(requireNonNullElse(pool, "default"));
    }

    /** The answer of Nomad's UI, from the counts of all the job's tasks on the node. */
    public static ClientStatus asInNomad(JobStatus job, long specVersion, int groups, Map<Allocation, Integer> all) {
        if (job == JobStatus.PENDING) {
            return ClientStatus.QUEUED;
        }
        Map<TaskState, Integer> current = new EnumMap<>(TaskState.class);
        all.forEach((allocation, count) -> {
            if (requireNonNullElse(allocation.specVersion(), specVersion) == specVersion) {
                Counts.add(current, allocation.state(), count);
            }
        });
        return status(groups, Counts.total(all), current);
    }

    /** The same rule without the filter on the job's version. */
    public static ClientStatus of(int groups, Map<TaskState, Integer> tasks) {
        return status(groups, Counts.total(tasks), tasks);
    }

    private static ClientStatus status(int groups, int all, Map<TaskState, Integer> current) {
        if (all == 0) {
            return ClientStatus.NOT_SCHEDULED;
        }
        if (all < groups) {
            return ClientStatus.DEGRADED;
        }
        int failed = Counts.of(current, TaskState.FAILED);
        int lost = Counts.of(current, TaskState.LOST);
        int complete = Counts.of(current, TaskState.SUCCEEDED) + Counts.of(current, TaskState.KILLED);
        if (groups > 0 && failed == groups) {
            return ClientStatus.FAILED;
        }
        if (groups > 0 && lost == groups) {
            return ClientStatus.LOST;
        }
        if (groups > 0 && complete == groups) {
            return ClientStatus.COMPLETE;
        }
        if (failed + lost > 0) {
            return ClientStatus.DEGRADED;
        }
        if (current.containsKey(TaskState.RUNNING) || current.containsKey(TaskState.STOPPING)) {
            return ClientStatus.RUNNING;
        }
        return current.containsKey(TaskState.UNKNOWN) ? ClientStatus.UNKNOWN : ClientStatus.STARTING;
    }
}
