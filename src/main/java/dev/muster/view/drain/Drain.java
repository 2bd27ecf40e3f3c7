package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A proposed drain of some nodes of one cluster, checked against that cluster's rows.
 *
 * @param claimed the ids of the cluster's nodes that count as draining, though their rows may not say so yet
 */
record Drain(Cluster cluster, Set<String> nodes, Set<String> claimed) {
    private static final String UNKNOWN_TYPE = " is on these nodes, but its type is not known";

    boolean draining(KnownNode node) {
        return node.draining() || claimed.contains(node.id());
    }

    /** Whether a node's tasks cannot be relied on to stay, whatever this drain does. */
    boolean leaving(KnownNode node) {
        return node.leaving() || draining(node);
    }

    Stream<String> otherDraining() {
        return others(cluster.rows().nodes().values().stream().filter(this::draining));
    }

    Stream<KnownNode> claimedNodes() {
        return claimed.stream()
                .flatMap(id -> Stream.ofNullable(cluster.rows().nodes().get(id)));
    }

    Stream<String> otherClaimed() {
        return others(claimedNodes());
    }

    private Stream<String> others(Stream<KnownNode> some) {
        return some.filter(node -> !nodes.contains(node.id())).map(KnownNode::name);
    }

    Stream<String> batchWork() {
        Rows rows = cluster.rows();
        return placementsHere()
                .filter(row -> row.status() == ClientStatus.STARTING
                        || row.serving().values().stream().anyMatch(count -> count > 0))
                .map(Rows::id)
                .distinct()
                .filter(id -> {
                    JobType type = requireNonNull(rows.jobs().get(id)).type();
                    return type == JobType.BATCH || type == JobType.SYSBATCH;
                })
                .map(rows::jobName);
    }

    /** The services on the nodes whose checks nobody polls. */
    Stream<String> unseenChecks() {
        return jobRowsHere()
                .filter(job -> job.type() == JobType.SERVICE)
                .filter(job -> job.groups().values().stream().anyMatch(group -> group.unseenChecks() != null))
                .map(job -> cluster.rows().jobName(Rows.id(job)));
    }

    /** Only for a drain without {@link #contradictions}, in which every job has its row. */
    Stream<JobStatsRow> jobRowsHere() {
        return jobsHere().stream()
                .map(id -> requireNonNull(cluster.rows().jobs().get(id)));
    }

    Set<JobId> jobsHere() {
        return placementsHere().map(Rows::id).collect(Collectors.toSet());
    }

    /**
     * The jobs whose rows contradict each other, and how. Services elsewhere count too: a row that is missing may be
     * the one that puts them on these nodes.
     */
    Map<JobId, String> contradictions() {
        Rows rows = cluster.rows();
        Map<JobId, String> found = new HashMap<>();
        rows.knownJobs().forEach((id, job) -> {
            if (job.type() == JobType.SERVICE) {
                mismatch(id, job.row().get()).ifPresent(how -> found.put(id, how));
            }
        });
        for (JobId id : jobsHere()) {
            JobStatsRow job = rows.jobs().get(id);
            if (job == null || job.type() == null) {
                found.put(id, id + UNKNOWN_TYPE);
            } else if (job.type() == JobType.SYSTEM && !rows.coverage().containsKey(id)) {
                found.put(id, id + " is on these nodes, but where else it serves is not known");
            }
        }
        return found;
    }

    /** A message for each job that the nodes' {@code node-status} rows list and {@code job-stats} lacks. */
    Stream<String> unknownJobs() {
        Rows rows = cluster.rows();
        return nodes.stream()
                .map(id -> requireNonNull(rows.nodes().get(id)).row())
                .flatMap(node -> node == null ? Stream.empty() : node.jobs().stream())
                .filter(job -> !known(job))
                .map(job -> job + UNKNOWN_TYPE);
    }

    /** Takes {@code namespace/job}, where either part may hold slashes too. */
    private boolean known(String job) {
        for (int slash = job.indexOf('/'); slash >= 0; slash = job.indexOf('/', slash + 1)) {
            if (cluster.rows().jobs().containsKey(new JobId(job.substring(0, slash), job.substring(slash + 1)))) {
                return true;
            }
        }
        return false;
    }

    private Optional<String> mismatch(JobId id, JobStatsRow job) {
        Map<String, Integer> serving = new TreeMap<>();
        Map<String, Integer> reserved = new HashMap<>();
        job.groups().keySet().forEach(name -> serving.put(name, 0));
        for (ClientStatusRow row : cluster.rows().placements(id)) {
            add(row.serving(), serving);
            add(row.reserved(), reserved);
        }
        for (Map.Entry<String, Integer> onNodes : serving.entrySet()) {
            String name = onNodes.getKey();
            GroupStats group = job.groups().get(name);
            int available = group == null ? 0 : group.available();
            if (onNodes.getValue() != available) {
                return mismatch(
                        id, name, available + " available, but " + onNodes.getValue() + " serving on its nodes");
            }
            if (reserved.getOrDefault(name, 0) > (group == null ? 0 : requireNonNullElse(group.reserved(), 0))) {
                return mismatch(id, name, "more are reserved on its nodes than in the group");
            }
        }
        return Optional.empty();
    }

    private Optional<String> mismatch(JobId id, String group, String how) {
        return Optional.of("the rows of " + cluster.rows().jobName(id) + " (" + group + ") do not add up: " + how);
    }

    private static void add(@Nullable Map<String, Integer> byGroup, Map<String, Integer> sums) {
        if (byGroup != null) {
            byGroup.forEach((group, count) -> sums.merge(group, count, Integer::sum));
        }
    }

    private Stream<ClientStatusRow> placementsHere() {
        return nodes.stream().flatMap(node -> cluster.rows().placementsOn(node).stream());
    }
}
