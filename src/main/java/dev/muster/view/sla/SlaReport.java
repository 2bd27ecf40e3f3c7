package dev.muster.view.sla;

import dev.muster.config.BadSetting;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.SlaRow;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.view.ClusterFreshness;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The answer of {@code report}.
 *
 * @param groups the one with the least of its error budget left first, and those that never served last
 * @param total of the groups, without those that never served
 */
public record SlaReport(
        LocalDate since, LocalDate until, List<ClusterFreshness> clusters, List<GroupFigures> groups, Total total) {

    private static final Comparator<GroupFigures> WORST_FIRST = Comparator.comparing(
                    (GroupFigures group) -> group.neverServed() != null)
            .thenComparing(GroupFigures::errorBudgetLeft, Comparator.nullsFirst(Comparator.<Double>naturalOrder()))
            .thenComparing(GroupFigures::cluster, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::namespace, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::job, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::group, TextOrder.CODE_POINTS);

    /**
     * Adds up the days of the selected groups.
     *
     * @throws BadSetting if the selection is refused
     */
    public static SlaReport of(Snapshot snapshot, SlaTable table, Selection selection, Instant now) {
        List<ClusterFreshness> clusters = snapshot.clusters().stream()
                .map(cluster -> ClusterFreshness.of(snapshot, cluster, now))
                .toList();
        // A replay can be dated in the future.
        Instant present = clusters.stream()
                .flatMap(source -> Stream.ofNullable(source.freshness().asOf()))
                .reduce(now, BinaryOperator.maxBy(Comparator.naturalOrder()));
        Duration elapsed = table.days().elapsed(present);
        List<GroupFigures> groups = selection.groups(snapshot, table).stream()
                .map(group -> figures(group, elapsed, snapshot, table))
                .sorted(WORST_FIRST)
                .toList();
        Total total = Total.of(
                groups.stream().filter(group -> group.neverServed() == null).toList());
        return new SlaReport(table.days().since(), table.days().until(), clusters, groups, total);
    }

    private static GroupFigures figures(Selection.Group group, Duration elapsed, Snapshot snapshot, SlaTable table) {
        GroupFigures figures = GroupFigures.of(group.cluster().name(), group.days());
        boolean trial = neverServed(table.rows(group.cluster().name(), group.job()))
                && !table.measuredTheDayBefore(group.cluster().name(), group.job())
                && snapshot.doubt() == null
                && isGone(group);
        return GroupFiguresBuilder.builder(figures)
                .measuredShare(
                        Math.min(1, 1000 * figures.measuredSeconds().doubleValue() / Math.max(1, elapsed.toMillis())))
                .neverServed(trial ? true : null)
                .build();
    }

    /**
     * Takes the days of all of a job's groups: beside one that served, one that never did is a real outage. So is a {@code
     * required} service that is gone, which is measured though no instance is wanted.
     */
    private static boolean neverServed(List<SlaRow> days) {
        return days.stream()
                .allMatch(day -> day.outageSeconds().compareTo(day.measuredSeconds()) == 0
                        && day.wantedSeconds().compareTo(day.measuredSeconds()) >= 0);
    }

    /** Whether its job is known to be stopped or removed. */
    private static boolean isGone(Selection.Group group) {
        Cluster cluster = group.cluster();
        JobStatsRow job = cluster.rows().jobs().get(group.job());
        return cluster.source() != null && cluster.doubt() == null && (job == null || job.stopped());
    }

    static SortedMap<String, List<SlaRow>> byGroup(SlaTable table, String cluster, JobId job) {
        return table.rows(cluster, job).stream()
                .collect(Collectors.groupingBy(
                        SlaRow::group, () -> new TreeMap<>(TextOrder.CODE_POINTS), Collectors.toList()));
    }
}
