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
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notes on a job, for people: what it lacks, and what its scheduler and its service checks say of that. */
final class JobNotes {
    private JobNotes() {}

    /** The notes on a job that falls short: what waits, why it is not placed, and why one of its tasks is down. */
    static List<String> reasons(JobStatsRow job, Collection<ClientStatusRow> nodes) {
        String unplaced = placementFailures(job);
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

    /** Each reason why the scheduler cannot place a group, after the groups that it holds for; null if there is none. */
    private static @Nullable String placementFailures(JobStatsRow job) {
        Map<String, List<String>> groupsByReason = new LinkedHashMap<>();
        new TreeMap<>(job.groups()).forEach((name, group) -> {
            if (group.message() != null) {
                groupsByReason
                        .computeIfAbsent(group.message(), unused -> new ArrayList<>())
                        .add(name);
            }
        });
        StringJoiner text = new StringJoiner("; ");
        groupsByReason.forEach((reason, groups) ->
                text.add((job.groups().size() > 1 ? SummaryText.list(groups) + ": " : "") + reason));
        return groupsByReason.isEmpty() ? null : text.toString();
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
                    notes.add(Display.clientStatus(status) + " on " + SummaryText.count(count, "node"));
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
        notes.addAll(updates(job));
        return notes;
    }

    /** The update that is under way, and the one whose failure still counts. */
    private static List<String> updates(JobStatsRow job) {
        List<String> notes = new ArrayList<>();
        UpdateStatus status = job.updateStatus();
        boolean failed = job.updateFailed() != null;
        String why = job.updateMessage() == null ? "" : ": " + job.updateMessage();
        if (status != null && (status.underWay() || (failed && status.failure()))) {
            notes.add("deployment " + Display.deployment(job) + (status.failure() ? why : ""));
        }
        if (failed && (status == null || !status.failure())) {
            notes.add("an earlier deployment failed" + why);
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
