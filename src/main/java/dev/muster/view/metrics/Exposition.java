package dev.muster.view.metrics;

import static dev.muster.view.metrics.Samples.with;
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
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the metrics of one cluster after another.
 *
 * <p>Stale data must not look healthy, so it gives only the source's own metrics, the counters and the violations that
 * were firing.
 */
public final class Exposition {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    /** What an override's label must look like. Prometheus sets {@code job} and {@code instance} itself. */
    private static final Pattern USABLE_LABEL = Pattern.compile(
            "(?!(job|instance|cluster|rule|severity|namespace|job_name|group|node|node_name|device)$|__)[a-zA-Z_]\\w*");

    private final Samples samples;
    private final Rows rows;
    private final Labels cluster;
    private final boolean hasRuns;
    private final @Nullable UnknownChecks unknownChecks;

    private Exposition(Samples samples, Cluster cluster) {
        this.samples = samples;
        this.rows = cluster.rows();
        this.hasRuns = cluster.omission(StreamName.RUNS) == null;
        this.unknownChecks = cluster.source() == null ? null : cluster.source().unknownChecks();
        this.cluster = with(Labels.EMPTY, "cluster", cluster.name());
    }

    public static byte[] write(Snapshot snapshot, Counters counters, Instant now) throws IOException {
        Samples samples = new Samples();
        for (Cluster cluster : snapshot.clusters()) {
            new Exposition(samples, cluster).add(snapshot.freshness(cluster, now), counters.of(cluster.name()));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, samples.snapshots());
        return text.toByteArray();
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
                samples.add(Metric.OPEN_VIOLATIONS, with(cluster, "rule", rule.toString()), 0);
            }
            open.forEach(
                    each -> samples.add(Metric.OPEN_VIOLATIONS, with(cluster, "rule", Display.label(each.rule())), 1));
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
                    Labels labels = with(owner(id), "group", group);
                    crashes(labels, 0, 0);
                    if (job.type() == JobType.SERVICE) {
                        samples.add(Metric.GROUP_OVER_BUDGET_SECONDS_TOTAL, labels, 0);
                    }
                }));
        counts.forEach((group, counted) -> {
            Labels labels = with(owner(group.job()), "group", group.group());
            crashes(labels, counted.restarts(), counted.oomKills());
            if (counted.overBudgetMillis() > 0) {
                samples.add(Metric.GROUP_OVER_BUDGET_SECONDS_TOTAL, labels, counted.overBudgetMillis() / 1000.0);
            }
        });
    }

    /** They are counted from runs. Without those there are no series, since "no restarts" would be a guess. */
    private void crashes(Labels group, long restarts, long oomKills) {
        if (hasRuns) {
            samples.add(Metric.GROUP_RESTARTS_TOTAL, group, (double) restarts);
            samples.add(Metric.GROUP_OOM_KILLS_TOTAL, group, (double) oomKills);
        }
    }

    private void gauges(JobStatsRow job) {
        Labels owner = with(owner(Rows.id(job)), "type", Display.label(job.type()));
        // An ended job contributes 0 instead of nothing, so that its series do not disappear.
        int weight = Boolean.TRUE.equals(job.terminal()) ? 0 : 1;
        job.groups().forEach((name, group) -> {
            Labels labels = with(owner, "group", name);
            samples.add(Metric.GROUP_AVAILABLE_INSTANCES, labels, group.available());
            if (group.desired() != null) {
                samples.add(Metric.GROUP_DESIRED_INSTANCES, labels, (double) weight * group.desired());
            }
            if (group.maxUnavailable() != null && job.type() == JobType.SERVICE) {
                samples.add(Metric.GROUP_BUDGET_INSTANCES, labels, group.maxUnavailable());
            }
        });
        CoverageRow coverage = rows.coverage().get(Rows.id(job));
        if (job.type() == JobType.SERVICE || job.type() == JobType.SYSTEM) {
            job.groups().keySet().forEach(name -> samples.add(Metric.GROUP_DOWN, with(owner, "group", name), 0));
            JobSummary.downGroups(job, coverage)
                    .forEach(name -> samples.add(Metric.GROUP_DOWN, with(owner, "group", name), 1));
        }
        if (coverage != null) {
            samples.add(Metric.COVERAGE_EXPECTED_NODES, owner, (double) weight * coverage.totalNodes());
            if (coverage.coveredNodes() != null) {
                samples.add(Metric.COVERAGE_COVERED_NODES, owner, (double) weight * coverage.coveredNodes());
            }
            coverage.byStatus()
                    .forEach((status, count) ->
                            samples.add(Metric.COVERAGE_NODES, with(owner, "status", status), (double) weight * count));
        }
    }

    private void lastOutcomes(ParentRow parent) {
        Labels labels = with(cluster, "namespace", parent.namespace(), "job_name", parent.parent());
        timestamp(Metric.BATCH_LAST_SUCCESS_TIMESTAMP_SECONDS, labels, parent.lastSuccess());
        timestamp(Metric.BATCH_LAST_FAILURE_TIMESTAMP_SECONDS, labels, parent.lastFailure());
    }

    private void timestamp(Metric metric, Labels labels, @Nullable Instant time) {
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
            NodeSummary.KINDS.forEach(state -> samples.add(Metric.NODES, with(cluster, "state", state), 0));
        }
        for (KnownNode node : reported) {
            NodeRow row = requireNonNull(node.row());
            Labels state = with(cluster, "state", NodeSummary.of(node).kind());
            samples.add(Metric.NODES, state, 1);
            samples.add(
                    Metric.NODE_STATE,
                    with(
                            state,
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
        Labels labels = with(
                episode.namespace() == null || episode.job() == null
                        ? cluster
                        : owner(new JobId(episode.namespace(), episode.job())),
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
        labels = with(labels, "cause", episode.labels().containsKey("cause") ? null : episode.cause());
        for (Map.Entry<String, String> label : episode.labels().entrySet()) {
            if (USABLE_LABEL.matcher(label.getKey()).matches()) {
                labels = with(labels, label.getKey(), label.getValue());
            }
        }
        samples.add(Metric.VIOLATION_FIRING, labels, 1);
    }

    private void device(KnownNode node, DeviceRow device) {
        Labels labels = with(cluster, "node", node.id(), "node_name", node.name(), "device", device.device());
        if (device.healthy() != null) {
            samples.add(Metric.DEVICE_HEALTHY, labels, device.healthy() ? 1 : 0);
        }
        if (device.values() != null) {
            device.values()
                    .forEach((stat, value) ->
                            samples.add(Metric.DEVICE_VALUE, with(labels, "stat", stat), value.doubleValue()));
        }
    }

    /** The labels of the job or, for a child, of its parent. */
    private Labels owner(JobId id) {
        JobStatsRow job = rows.jobs().get(id);
        return with(
                cluster,
                "namespace",
                id.namespace(),
                "job_name",
                job == null ? id.job() : requireNonNullElse(job.parent(), id.job()));
    }
}
