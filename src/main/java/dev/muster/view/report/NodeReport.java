package dev.muster.view.report;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.TextOrder;
import java.util.Comparator;
import java.util.List;

/** One node. */
public record NodeReport(
        String cluster,
        Freshness freshness,
        NodeSummary summary,
        List<ViolationRow> violations,
        List<JobOnNode> jobs,
        List<RunRow> runs,
        List<DeviceRow> devices) {
    public static NodeReport of(Cluster cluster, Freshness freshness, KnownNode node, RecentRuns runs) {
        Rows rows = cluster.rows();
        return new NodeReport(
                cluster.name(),
                freshness,
                NodeSummary.of(node),
                Episodes.open(rows, episode -> Episodes.concerns(episode, node, rows)),
                JobOnNode.onNode(node.id(), rows),
                runs.of(cluster, run -> node.id().equals(run.node())),
                rows.devicesOn(node.id()).stream()
                        .sorted(Comparator.comparing(DeviceRow::device, TextOrder.CODE_POINTS))
                        .toList());
    }
}
