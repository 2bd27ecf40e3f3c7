package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.SummaryText;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The notes on a job that come from its scheduler's messages and its service checks. */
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
}
