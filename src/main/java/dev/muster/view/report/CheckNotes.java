package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.SummaryText;
import java.util.ArrayList;
import java.util.List;

/** What the views say of a job's service checks. */
final class CheckNotes {
    private CheckNotes() {}

    static List<String> of(JobStatsRow job) {
        List<String> notes = new ArrayList<>();
        List<String> failing = job.groups().values().stream()
                .flatMap(group -> requireNonNullElse(group.failingChecks(), List.<String>of()).stream())
                .toList();
        if (!failing.isEmpty()) {
            notes.add(SummaryText.failing(failing));
        }
        if (unknown(job) > 0) {
            notes.add("the checks of " + SummaryText.count(unknown(job), "task") + " are unknown");
        }
        if (job.groups().values().stream().anyMatch(group -> group.unseenChecks() != null)) {
            notes.add("checks are not seen");
        }
        return notes;
    }

    /** The tasks whose results cannot be fetched. */
    static int unknown(JobStatsRow job) {
        return job.groups().values().stream()
                .mapToInt(group -> requireNonNullElse(group.unknownChecks(), 0))
                .sum();
    }
}
