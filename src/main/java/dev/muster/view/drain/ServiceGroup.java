package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Allowance;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One group of a service or system job, and where it serves. A plan looks these up all the time, so they compare by
 * identity.
 */
final class ServiceGroup {
    final JobId id;
    final String title;
    final String name;
    final JobStatsRow job;
    final GroupStats stats;
    final Allowance allowance;

    /** Whether it is a system job's that only one node fits, and that is needed only while that node is. */
    final boolean nodeAgent;
    /** Whether it is a system job's whose rolling update is under way. */
    private final boolean updating;

    /** Only the nodes where it has an instance. */
    final Map<String, ServingCounts> byNode;

    final ServingCounts total;

    private ServiceGroup(
            Rows rows,
            JobStatsRow job,
            String name,
            GroupStats stats,
            Allowance allowance,
            @Nullable SystemGroupStats system,
            Map<String, ServingCounts> byNode) {
        this.id = Rows.id(job);
        this.title = rows.jobName(id);
        this.name = name;
        this.job = job;
        this.stats = stats;
        this.allowance = allowance;
        this.nodeAgent = system != null && system.nodeAgent();
        this.updating = system != null && Boolean.TRUE.equals(system.updating());
        this.byNode = byNode;
        this.total = byNode.values().stream().reduce(ServingCounts.NONE, ServingCounts::plus);
    }

    /** The groups of a job that have a budget. Batch work has none. */
    static List<ServiceGroup> of(Drain drain, JobStatsRow job) {
        if (job.type() == JobType.SERVICE) {
            return job.groups().entrySet().stream()
                    .map(group -> ofService(drain, job, group.getKey(), group.getValue()))
                    .toList();
        }
        return job.type() != JobType.SYSTEM
                ? List.of()
                : systemGroups(drain.cluster().rows(), Rows.id(job)).entrySet().stream()
                        .map(group -> ofSystemJob(drain, job, group.getKey(), group.getValue()))
                        .toList();
    }

    private static ServiceGroup ofService(Drain drain, JobStatsRow job, String name, GroupStats stats) {
        Rows rows = drain.cluster().rows();
        Map<String, ServingCounts> byNode =
                byNode(rows, job, (row, node) -> ServingCounts.ofService(row, name, stats, drain.leaving(node)));
        return new ServiceGroup(rows, job, name, stats, Allowance.of(stats), null, byNode);
    }

    private static ServiceGroup ofSystemJob(Drain drain, JobStatsRow job, String name, SystemGroupStats own) {
        Rows rows = drain.cluster().rows();
        Map<String, ServingCounts> byNode =
                byNode(rows, job, (row, node) -> ServingCounts.ofSystemJob(row, name, node, drain.leaving(node)));
        int serving = 0;
        int counted = 0;
        for (Map.Entry<String, ServingCounts> node : byNode.entrySet()) {
            serving += node.getValue().serving();
            counted += requireNonNull(rows.nodes().get(node.getKey())).retiring()
                    ? 0
                    : node.getValue().serving();
        }
        GroupStats stats = GroupStatsBuilder.builder()
                .state(own.state())
                .desired(own.unavailable() + counted)
                .available(serving)
                .unavailable(own.unavailable())
                .maxUnavailable(own.maxUnavailable())
                .build();
        Allowance allowance = new Allowance(own.maxUnavailable(), own.outageAllowed());
        return new ServiceGroup(rows, job, name, stats, allowance, own, byNode);
    }

    /** Releases up to 0.2.0 wrote no groups. Their job is taken as a whole, and has no budget. */
    private static Map<String, SystemGroupStats> systemGroups(Rows rows, JobId id) {
        return requireNonNullElseGet(requireNonNull(rows.coverage().get(id)).groups(), () -> {
            int fitting = (int) rows.placements(id).stream()
                    .filter(row -> row.expected()
                            || (row.reason() != null && row.reason().outOfService()))
                    .count();
            return Map.of(
                    SystemGroupStats.WHOLE_JOB,
                    new SystemGroupStats(GroupState.OVER_BUDGET, 0, 0, 0, null, fitting <= 1, fitting == 1, null));
        });
    }

    private static Map<String, ServingCounts> byNode(
            Rows rows, JobStatsRow job, BiFunction<ClientStatusRow, KnownNode, ServingCounts> count) {
        Map<String, ServingCounts> byNode = new HashMap<>();
        for (ClientStatusRow row : rows.placements(Rows.id(job))) {
            ServingCounts counts = count.apply(row, requireNonNull(rows.nodes().get(row.node())));
            if (counts.serving() + counts.notServing() > 0) {
                byNode.put(row.node(), counts);
            }
        }
        return byNode;
    }

    boolean perNode() {
        return job.type() == JobType.SYSTEM;
    }

    ServingCounts on(String node) {
        return byNode.getOrDefault(node, ServingCounts.NONE);
    }

    int desired() {
        return requireNonNullElse(stats.desired(), 0);
    }

    /**
     * How many of these instances need a new node. A surplus needs none, nor does a system job.
     *
     * @param stays whether a node keeps its tasks
     */
    int replacements(ServingCounts leaving, Predicate<String> stays) {
        if (perNode()) {
            return 0;
        }
        int serving = Math.min(leaving.serving(), Math.max(0, desired() - (stats.available() - leaving.serving())));
        if (leaving.notServing() == 0) {
            return serving;
        }
        // One that does not serve needs no node if its successor has one that stays.
        int placed = byNode.entrySet().stream()
                .filter(node -> stays.test(node.getKey()))
                .mapToInt(node -> node.getValue().serving() + node.getValue().notServing())
                .sum();
        return serving + Math.min(leaving.notServing(), Math.max(0, desired() - placed - serving));
    }

    /**
     * Whether a system job's update may take all of so many nodes down. The scheduler paces it by the nodes in service,
     * so it goes on to another for each that is drained while it is being updated, and always to one.
     */
    boolean updateMayTake(int left, ServingCounts leaving) {
        int amidUpdate = leaving.starting() + total.startingOnDraining() - leaving.startingOnDraining();
        return updating && left <= Math.max(1, amidUpdate);
    }

    /** The most instances that a drain without a deadline takes down at a time. */
    int pace() {
        // The scheduler goes on as soon as a replacement is healthy, so it would not wait for a minUptime.
        if (stats.migrateMaxParallel() == null || requireNonNullElse(stats.minUptime(), 0L) > 0) {
            return Integer.MAX_VALUE;
        }
        // Nomad drains until `count - max_parallel` are left, and counts canaries and unhealthy tasks among those.
        int ofOtherGroups =
                job.groups().values().stream().mapToInt(GroupStats::available).sum() - stats.available();
        return stats.migrateMaxParallel() + Math.max(0, job.active() - ofOtherGroups - desired());
    }

    @Override
    public String toString() {
        return title + " (" + name + ")";
    }
}
