package dev.muster.view.sla;

import dev.muster.config.BadSetting;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.SlaRow;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code report}.
 *
 * @param groups the one with the least of its error budget left first
 */
public record SlaReport(LocalDate since, LocalDate until, List<Source> clusters, List<GroupFigures> groups) {
    private static final Comparator<GroupFigures> WORST_FIRST = Comparator.comparing(
                    GroupFigures::errorBudgetLeft, Comparator.nullsFirst(Comparator.<Double>naturalOrder()))
            .thenComparing(GroupFigures::cluster, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::namespace, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::job, TextOrder.CODE_POINTS)
            .thenComparing(GroupFigures::group, TextOrder.CODE_POINTS);

    /** How far a cluster's data goes. */
    public record Source(String cluster, Freshness freshness) {}

    /**
     * Adds up the days of one job, or with null those of all.
     *
     * @throws BadSetting if the name does not mean exactly one job
     */
    public static SlaReport of(Snapshot snapshot, SlaTable table, @Nullable String name, Instant now) {
        List<Match<JobId>> jobs = Lookup.jobsAnd(snapshot, cluster -> table.jobs(cluster.name()));
        if (name != null) {
            jobs = Lookup.jobs(jobs, name);
            if (jobs.size() != 1) {
                throw new BadSetting(Lookup.complaint("job", name, jobs));
            }
        }
        List<Source> clusters = snapshot.clusters().stream()
                .map(cluster -> new Source(cluster.name(), snapshot.freshness(cluster, now)))
                .toList();
        List<GroupFigures> groups = jobs.stream()
                .flatMap(job -> figures(table, job.cluster(), job.value()))
                .sorted(WORST_FIRST)
                .toList();
        return new SlaReport(table.days().since(), table.days().until(), clusters, groups);
    }

    private static Stream<GroupFigures> figures(SlaTable table, Cluster cluster, JobId job) {
        return byGroup(table, cluster.name(), job).values().stream().map(days -> GroupFigures.of(cluster.name(), days));
    }

    static SortedMap<String, List<SlaRow>> byGroup(SlaTable table, String cluster, JobId job) {
        return table.rows(cluster, job).stream()
                .collect(Collectors.groupingBy(
                        SlaRow::group, () -> new TreeMap<>(TextOrder.CODE_POINTS), Collectors.toList()));
    }
}
