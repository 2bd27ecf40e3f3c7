package dev.muster.view.sla;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.SlaTable;
import dev.muster.log.row.SlaRow;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobId;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the page shows of a service: for each group the sum of its days, and each day by itself.
 *
 * @param days all that the strips have a place for
 * @param doubt why days may be missing
 */
public record SlaStrips(
        List<LocalDate> days, List<Strip> groups, @Nullable String doubt) {
    /** One group's figures. A day that has no row is left out. */
    public record Strip(GroupFigures total, Map<LocalDate, GroupFigures> byDay) {}

    public static SlaStrips of(SlaTable table, Cluster owner, JobId job) {
        String cluster = owner.name();
        String omission = owner.omission(StreamName.SLA_STATS);
        List<Strip> groups = SlaReport.byGroup(table, cluster, job).values().stream()
                .map(rows -> new Strip(
                        GroupFigures.of(cluster, rows),
                        rows.stream()
                                .collect(Collectors.toMap(SlaRow::day, row -> GroupFigures.of(cluster, List.of(row))))))
                .toList();
        return new SlaStrips(table.days().stream().toList(), groups, omission != null ? omission : table.doubt());
    }
}
