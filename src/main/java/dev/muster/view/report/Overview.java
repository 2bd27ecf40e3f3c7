package dev.muster.view.report;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownJob;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A whole cluster.
 *
 * @param maintenance the windows that have not ended
 * @param jobs the worst first. A child is left to its parent's line unless it has an open violation. A job set has no
 *     line, so its jobs have their own
 * @param nodes those that are not ready first, then those that take no new work
 * @param devices the unhealthy first
 */
public record Overview(
        String cluster,
        Freshness freshness,
        List<ViolationRow> violations,
        List<MaintenanceRow> maintenance,
        List<JobSummary> jobs,
        List<ParentRow> parents,
        List<NodeSummary> nodes,
        List<DeviceRow> devices) {
    public static Overview of(Cluster cluster, Freshness freshness) {
        Rows rows = cluster.rows();
        Set<JobId> alerting = JobSummary.alerts(rows).keySet();
        return new Overview(
                cluster.name(),
                freshness,
                Episodes.open(rows, episode -> true),
                rows.windows().stream()
                        .filter(window -> window.until().isAfter(freshness.reference()))
                        .toList(),
                JobSummary.of(rows, job -> standsAlone(job, rows) || alerting.contains(job.id())),
                rows.parents().values().stream()
                        .sorted(Comparator.comparing((ParentRow parent) -> !lastFailed(parent))
                                .thenComparing(ParentRow::namespace)
                                .thenComparing(ParentRow::parent))
                        .toList(),
                rows.nodes().values().stream()
                        .map(NodeSummary::of)
                        .sorted(Comparator.comparing((NodeSummary node) -> !node.trouble())
                                .thenComparing(node -> !node.outOfService())
                                .thenComparing(NodeSummary::name, TextOrder.CODE_POINTS)
                                .thenComparing(NodeSummary::node))
                        .toList(),
                rows.nodes().values().stream()
                        .sorted(Comparator.comparing(KnownNode::name, TextOrder.CODE_POINTS)
                                .thenComparing(KnownNode::id))
                        .flatMap(node -> rows.devicesOn(node.id()).stream()
                                .sorted(Comparator.comparing(DeviceRow::device, TextOrder.CODE_POINTS)))
                        .sorted(Comparator.comparing(device -> DeviceHealth.of(device, rows)))
                        .toList());
    }

    private static boolean standsAlone(KnownJob job, Rows rows) {
        if (job.parent() == null || JobSummary.hasDownGroup(job, rows)) {
            return true;
        }
        JobId id = new JobId(job.id().namespace(), job.parent());
        return !rows.parents().containsKey(id) || !rows.jobs().containsKey(id);
    }

    public static boolean lastFailed(ParentRow parent) {
        return parent.lastFailure() != null
                && (parent.lastSuccess() == null || parent.lastFailure().isAfter(parent.lastSuccess()));
    }
}
