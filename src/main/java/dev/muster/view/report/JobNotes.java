package dev.muster.view.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.Absence;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Allowance;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.state.Labels;
import dev.muster.state.cluster.JobType;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notes on a job, for people: what it lacks, and what its scheduler and its service checks say of that. */
final class JobNotes {
    private JobNotes() {}

    /** The notes on a job that falls short: what waits, why it is not placed, and why one of its tasks is down. */
    static List<String> reasons(JobStatsRow job, Collection<ClientStatusRow> nodes) {
        String unplaced = new TreeMap<>(job.groups())
                .values().stream()
                        .map(GroupStats::message)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        ClientStatusRow down = nodes.stream()
                .filter(row -> row.message() != null || row.nextTry() != null)
                .min(Comparator.comparing((ClientStatusRow row) -> row.nextTry() == null)
                        .thenComparing(ClientStatusRow::node))
                .orElse(null);
        Instant nextTry = down == null ? null : down.nextTry();
        boolean backsOff = unplaced == null && nextTry != null;
        int abandoned = JobSummary.sum(job, GroupStats::abandoned);
        int waiting = job.pending() - abandoned;
        return Stream.of(
                        abandoned == 0 ? null : SummaryText.abandoned(abandoned),
                        waiting == 0 ? null : waiting + (backsOff ? " waiting" : " waiting for a node"),
                        unplaced,
                        down == null ? null : down.message(),
                        Display.nextTry(nextTry))
                .filter(Objects::nonNull)
                .toList();
    }

    static List<String> checks(JobStatsRow job) {
        List<String> notes = new ArrayList<>();
        List<String> failing = job.groups().values().stream()
                .flatMap(group -> requireNonNullElse(group.failingChecks(), List.<String>of()).stream())
                .toList();
        if (!failing.isEmpty()) {
            notes.add(SummaryText.failing(failing));
        }
        int unknown = JobSummary.sum(job, GroupStats::unknownChecks);
        if (unknown > 0) {
            notes.add("the checks of " + SummaryText.count(unknown, "task") + " are unknown");
        }
        if (job.groups().values().stream().anyMatch(group -> group.unseenChecks() != null)) {
            notes.add("checks are not seen");
        }
        return notes;
    }

    /** What each group lacks, and what holds an update up. */
    static List<String> shortfalls(JobStatsRow job, @Nullable CoverageRow coverage, int available) {
        List<String> notes = new ArrayList<>();
        new TreeMap<>(job.groups()).forEach((name, group) -> {
            if (unavailable(group) > 0) {
                notes.add((job.groups().size() > 1 ? name + ": " : "") + unavailable(group) + " unavailable, "
                        + (group.available() == 0 && Allowance.stateOf(group).down()
                                ? "nothing serves"
                                : group.maxUnavailable() == null ? "no limit" : "budget " + group.maxUnavailable()));
            } else if (job.type() == JobType.SERVICE && Allowance.stateOf(group).down()) {
                notes.add((job.groups().size() > 1 ? name + ": " : "") + "must run, and nothing serves");
            }
        });
        if (coverage != null) {
            for (String name : JobSummary.downGroups(job, coverage)) {
                SystemGroupStats group =
                        requireNonNull(requireNonNull(coverage.groups()).get(name));
                notes.add((job.groups().size() > 1 ? name + ": " : "")
                        + (group.available() == 0
                                ? "serves nowhere"
                                : "missing on " + SummaryText.count(group.unavailable(), "node") + ", budget "
                                        + group.maxUnavailable()));
            }
            new TreeMap<>(coverage.byStatus()).forEach((status, count) -> {
                if (count > 0 && !JobSummary.covers(job.type(), status)) {
                    notes.add(status + " on " + SummaryText.count(count, "node"));
                }
            });
            int idle = JobSummary.runningNodes(job, coverage) - available;
            if (idle > 0) {
                notes.add("not serving on " + SummaryText.count(idle, "node"));
            }
        }
        if (job.type() == JobType.BATCH && JobSummary.sum(job, GroupStats::notStarted) > 0) {
            notes.add(JobSummary.sum(job, GroupStats::notStarted) + " not started");
        }
        if (job.awaitingPulse()) {
            notes.add("update awaits a pulse");
        } else if (job.updateStatus() != null && (job.updateStatus().underWay() || job.updateFailed() != null)) {
            notes.add("update " + Labels.kebab(job.updateStatus()));
        }
        return notes;
    }

    /** What rules out the nodes of the job's own pool, or else that it has none. */
    static String whyNoNodeFits(CoverageRow coverage, Collection<ClientStatusRow> nodes, Rows rows) {
        List<String> reasons = nodes.stream()
                .filter(node -> node.reason() != Absence.OTHER_POOL)
                .map(node -> JobOnNode.of(node, rows).why())
                .filter(Objects::nonNull)
                .distinct()
                .sorted(TextOrder.CODE_POINTS)
                .toList();
        if (!reasons.isEmpty()) {
            return SummaryText.list(reasons);
        }
        return nodes.isEmpty()
                ? "none is in the datacenters "
                        + SummaryText.list(requireNonNullElse(coverage.datacenters(), List.of()))
                : "none is in the pool " + coverage.pool();
    }

    private static int unavailable(GroupStats group) {
        return requireNonNullElse(group.unavailable(), 0);
    }
}
