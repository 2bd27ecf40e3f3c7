package dev.muster.view.report;

import dev.muster.output.row.Absence;
import dev.muster.output.row.ClientStatus;
import dev.muster.output.row.ClientStatusRow;
import dev.muster.output.row.JobStatsRow;
import dev.muster.rules.TextOrder;
import dev.muster.state.JobType;
import dev.muster.view.Display;
import dev.muster.view.read.Rows;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One job on one node, with the names that people know them by.
 *
 * @param unmet the constraint or requirement that rules the node out
 * @param idle whether it runs there but nothing serves, as when its health check fails
 * @param trouble whether the job should be doing better there
 */
public record JobOnNode(
        String namespace,
        String job,
        String title,
        String node,
        String nodeName,
        String status,
        boolean expected,
        @Nullable Absence reason,
        @Nullable String unmet,
        @Nullable ClientStatus uiStatus,
        Map<String, Integer> serving,
        boolean idle,
        boolean trouble) {
    static final Comparator<JobOnNode> WORST_FIRST = Comparator.comparing((JobOnNode each) -> !each.trouble)
            .thenComparing(each -> !each.expected)
            .thenComparing(JobOnNode::title, TextOrder.CODE_POINTS)
            .thenComparing(JobOnNode::nodeName, TextOrder.CODE_POINTS)
            .thenComparing(JobOnNode::node);

    public static JobOnNode of(ClientStatusRow row, Rows rows) {
        return new JobOnNode(
                row.namespace(),
                row.job(),
                rows.jobName(Rows.id(row)),
                row.node(),
                rows.nodeName(row.node()),
                Display.label(row.status()),
                row.expected(),
                row.reason(),
                row.unmet(),
                row.uiStatus(),
                row.serving(),
                idle(row, rows),
                trouble(row, rows));
    }

    /** The row's reason, with the constraint or requirement behind it. */
    static @Nullable String why(ClientStatusRow row) {
        return why(row.reason(), row.unmet());
    }

    public static @Nullable String why(@Nullable Absence reason, @Nullable String unmet) {
        return reason == null ? null : reason + (unmet == null ? "" : " " + unmet);
    }

    public static boolean trouble(ClientStatusRow row, Rows rows) {
        return row.expected() && (idle(row, rows) || !JobSummary.covers(type(row, rows), Display.label(row.status())));
    }

    private static boolean idle(ClientStatusRow row, Rows rows) {
        if (row.covered() != null) {
            return row.status() == ClientStatus.RUNNING && !row.covered();
        }
        JobType type = type(row, rows);
        return row.status() == ClientStatus.RUNNING
                && (type == JobType.SERVICE || type == JobType.SYSTEM)
                && row.serving().values().stream().allMatch(count -> count == 0);
    }

    private static @Nullable JobType type(ClientStatusRow row, Rows rows) {
        JobStatsRow job = rows.jobs().get(Rows.id(row));
        return job == null ? null : job.type();
    }
}
