package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.state.cluster.JobId;
import java.util.HashMap;
import java.util.Map;

/** One group of a service, and where it serves. It is a hot map key in planning, so it keeps identity equality. */
final class ServiceGroup {
    final JobId id;
    final String title;
    final String name;
    final JobStatsRow job;
    final GroupStats stats;

    /** Only the nodes where it serves. */
    final Map<String, ServingCounts> byNode = new HashMap<>();

    final ServingCounts total;

    ServiceGroup(Rows rows, JobStatsRow job, String name) {
        this.id = Rows.id(job);
        this.title = rows.jobName(id);
        this.name = name;
        this.job = job;
        this.stats = requireNonNull(job.groups().get(name));
        for (ClientStatusRow row : rows.placements(id)) {
            ServingCounts share = ServingCounts.of(
                    row, name, requireNonNull(rows.nodes().get(row.node())).leaving());
            if (share.serving() > 0) {
                byNode.put(row.node(), share);
            }
        }
        this.total = byNode.values().stream().reduce(ServingCounts.NONE, ServingCounts::plus);
    }

    ServingCounts on(String node) {
        return byNode.getOrDefault(node, ServingCounts.NONE);
    }

    int desired() {
        return requireNonNullElse(stats.desired(), 0);
    }

    /** How many of these instances need a new node. A surplus needs none. */
    int replacements(ServingCounts leaving) {
        return Math.min(leaving.serving(), Math.max(0, desired() - (stats.available() - leaving.serving())));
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
