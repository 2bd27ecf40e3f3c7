package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.UnknownChecks;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import dev.muster.view.Display;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the metrics of one cluster after another.
 *
 * <p>Stale data must not look healthy, so it gives only the source's own metrics, the counters and the violations that
 * were firing.
 */
public final class Exposition {
    /** What an override's label must look like. Prometheus sets {@code job} and {@code instance} itself. */
    private static final Pattern USABLE_LABEL = Pattern.compile(
            "(?!(job|instance|cluster|rule|severity|namespace|job_name|group|node|node_name|device)$|__)[a-zA-Z_]\\w*");

    private final Samples samples;
    private final Rows rows;
    private final LabelSet cluster;
    private final boolean hasRuns;
    private final @Nullable UnknownChecks unknownChecks;

    private Exposition(Samples samples, Cluster cluster) {
        this.samples = samples;
        this.rows = cluster.rows();
        this.hasRuns = cluster.omission(StreamName.RUNS) == null;
        this.unknownChecks = cluster.source() == null ? null : cluster.source().unknownChecks();
        this.cluster = LabelSet.EMPTY.with("cluster", cluster.name());
    }

    public static Samples of(Snapshot snapshot, Counters counters, Instant now) {
        Samples samples = new Samples();
        for (Cluster cluster : snapshot.clusters()) {
            new Exposition(samples, cluster).add(snapshot.freshness(cluster, now), counters.of(cluster.name()));
        }
        return samples;
    }

    private void add(Freshness freshness, @Nullable Map<GroupId, GroupCounts> counts) {
        samples.add(Metric.SOURCE_LIVE, cluster, freshness.live() ? 1 : 0);
        if (freshness.ageSeconds() != null) {
            samples.add(
                    Metric.SOURCE_AGE_SECONDS, cluster, freshness.ageSeconds().doubleValue());
        }
        if (counts != null) {
            counters(counts);
        }
        List<ViolationRow> open = rows.episodes().stream().filter(Rows::open).toList();
        open.forEach(this::firing);
        if (freshness.live() || freshness.state() == Freshness.State.ENDED) {
            for (Rule rule : Rule.values()) {
                samples.add(Metric.OPEN_VIOLATIONS, cluster.with("rule", rule.toString()), 0);
            }
            open.forEach(
                    each -> samples.add(Metric.OPEN_VIOLATIONS, cluster.with("rule", Display.label(each.rule())), 1));
            samples.add(Metric.SOURCE_UNKNOWN_CHECKS, cluster, unknownChecks == null ? 0 : unknownChecks.tasks());
            rows.jobs().values().forEach(this::gauges);
            rows.parents().values().forEach(this::lastOutcomes);
            nodes();
            rows.nodes().values().forEach(node -> rows.devicesOn(node.id()).forEach(device -> device(node, device)));
        }
    }

    private void counters(Map<GroupId, GroupCounts> counts) {
        // A counter must be seen at 0 first, or Prometheus misses its first rise.
        rows.jobs()
                .forEach((id, job) -> job.groups().keySet().forEach(group -> {
                    LabelSet labels = owner(id).with("group", group);
                    crashes(labels, 0, 0);
                    if (job.type() == JobType.SERVICE) {
                        samples.add(Metric.GROUP_OVER_BUDGET_SECONDS_TOTAL, labels, 0);
                    }
                }));
        counts.forEach((group, counted) -> {
            LabelSet labels = owner(group.job()).with("group", group.group());
            crashes(labels, counted.restarts(), counted.oomKills());
            if (counted.overBudgetMillis() > 0) {
                samples.add(Metric.GROUP_OVER_BUDGET_SECONDS_TOTAL, labels, counted.overBudgetMillis() / 1000.0);
            }
        });
    }

    /** They are counted from runs. Without those there are no series, since "no restarts" would be a guess. */
    private void crashes(LabelSet group, long restarts, long oomKills) {
        if (hasRuns) {
            samples.add(Metric.GROUP_RESTARTS_TOTAL, group, (double) restarts);
            samples.add(Metric.GROUP_OOM_KILLS_TOTAL, group, (double) oomKills);
        }
    }

    private void gauges(JobStatsRow job) {
        LabelSet owner = owner(Rows.id(job)).with("type", Display.label(job.type()));
        // An ended job contributes 0 instead of nothing, so that its series do not disappear.
        int weight = Boolean.TRUE.equals(job.terminal()) ? 0 : 1;
        boolean canBeDown = job.type() == JobType.SERVICE || job.type() == JobType.SYSTEM;
        job.groups().forEach((name, group) -> {
            LabelSet labels = owner.with("group", name);
            samples.add(Metric.GROUP_AVAILABLE_INSTANCES, labels, group.available());
            if (group.desired() != null) {
                samples.add(Metric.GROUP_DESIRED_INSTANCES, labels, (double) weight * group.desired());
            }
            if (group.maxUnavailable() != null && job.type() == JobType.SERVICE) {
                samples.add(Metric.GROUP_BUDGET_INSTANCES, labels, group.maxUnavailable());
            }
            if (canBeDown) {
                samples.add(Metric.GROUP_DOWN, labels, 0);
            }
        });
        CoverageRow coverage = rows.coverage().get(Rows.id(job));
        if (canBeDown) {
            JobSummary.downGroups(job, coverage)
                    .forEach(name -> samples.add(Metric.GROUP_DOWN, owner.with("group", name), 1));
        }
        if (coverage != null) {
            samples.add(Metric.COVERAGE_EXPECTED_NODES, owner, (double) weight * coverage.totalNodes());
            if (coverage.coveredNodes() != null) {
                samples.add(Metric.COVERAGE_COVERED_NODES, owner, (double) weight * coverage.coveredNodes());
            }
            coverage.byStatus()
                    .forEach((status, count) ->
                            samples.add(Metric.COVERAGE_NODES, owner.with("status", status), (double) weight * count));
        }
    }

    private void lastOutcomes(ParentRow parent) {
        LabelSet labels = cluster.with("namespace", parent.namespace(), "job_name", parent.parent());
        timestamp(Metric.BATCH_LAST_SUCCESS_TIMESTAMP_SECONDS, labels, parent.lastSuccess());
        timestamp(Metric.BATCH_LAST_FAILURE_TIMESTAMP_SECONDS, labels, parent.lastFailure());
    }

    private void timestamp(Metric metric, LabelSet labels, @Nullable Instant time) {
        if (time != null) {
            samples.add(metric, labels, time.toEpochMilli() / 1000.0);
        }
    }

    /** Where the scheduler reports no nodes there are no series, since "0 down" would be a guess. */
    private void nodes() {
        List<KnownNode> reported = rows.nodes().values().stream()
                .filter(node -> node.row() != null)
                .toList();
        if (!reported.isEmpty()) {
            NodeSummary.KINDS.forEach(state -> samples.add(Metric.NODES, cluster.with("state", state), 0));
        }
        for (KnownNode node : reported) {
            NodeRow row = requireNonNull(node.row());
            LabelSet state = cluster.with("state", NodeSummary.of(node).kind());
            samples.add(Metric.NODES, state, 1);
            samples.add(
                    Metric.NODE_STATE,
                    state.with(
                            "node",
                            node.id(),
                            "node_name",
                            node.name(),
                            "datacenter",
                            row.datacenter(),
                            "pool",
                            row.pool()),
                    1);
        }
    }

    private void firing(ViolationRow episode) {
        LabelSet subject = episode.namespace() == null || episode.job() == null
                ? cluster
                : owner(new JobId(episode.namespace(), episode.job()));
        LabelSet labels = subject.with(
                "rule",
                Display.label(episode.rule()),
                "severity",
                episode.severity(),
                "group",
                episode.group(),
                "node",
                episode.node(),
                "node_name",
                episode.nodeName(),
                "device",
                episode.device());
        labels = labels.with("cause", episode.labels().containsKey("cause") ? null : episode.cause());
        for (Map.Entry<String, String> label : episode.labels().entrySet()) {
            if (USABLE_LABEL.matcher(label.getKey()).matches()) {
                labels = labels.with(label.getKey(), label.getValue());
            }
        }
        samples.add(Metric.VIOLATION_FIRING, labels, 1);
    }

    private void device(KnownNode node, DeviceRow device) {
        LabelSet labels = cluster.with("node", node.id(), "node_name", node.name(), "device", device.device());
        if (device.healthy() != null) {
            samples.add(Metric.DEVICE_HEALTHY, labels, device.healthy() ? 1 : 0);
        }
        if (device.values() != null) {
            device.values()
                    .forEach((stat, value) ->
                            samples.add(Metric.DEVICE_VALUE, labels.with("stat", stat), value.doubleValue()));
        }
    }

    /** The labels of the job or, for a child, of its parent. */
    private LabelSet owner(JobId id) {
        JobStatsRow job = rows.jobs().get(id);
        return cluster.with(
                "namespace",
                id.namespace(),
                "job_name",
                job == null ? id.job() : requireNonNullElse(job.parent(), id.job()));
    }
}
