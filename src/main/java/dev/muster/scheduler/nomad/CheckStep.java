package dev.muster.scheduler.nomad;

import dev.muster.input.update.JobHistory;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.JobNote;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies check reports to a job's tasks. */
final class CheckStep {
    private final Map<String, CheckReport> reports = new HashMap<>();
    private final JobHistory history;

    CheckStep(JobChanges changes, JobHistory history) {
        changes.checks().forEach(report -> reports.put(report.allocation(), report));
        this.history = history;
    }

    /** Whether the live source polls this allocation's checks. Ask before {@link #complete}. */
    boolean polls(String allocation) {
        return reports.containsKey(allocation);
    }

    /** Adds check results to a task built from an allocation. Without a report, its checks are not being polled. */
    Task complete(Task task, @Nullable Task before, JobNote note) {
        Checks checks = next(task, before == null ? null : before.checks(), reports.remove(task.id()), note);
        return RestartTriggers.dropIfServing(
                checks == null ? task : task.edit().checks(checks).build());
    }

    /** Applies the reports that came without their allocation. */
    void applyRest() {
        if (reports.isEmpty()) {
            return;
        }
        JobNote note = JobNote.of(history.job());
        reports.forEach((id, report) -> {
            Task task = history.task(id);
            if (task != null && !task.deleted()) {
                history.put(RestartTriggers.dropIfServing(task.edit()
                        .checks(next(task, task.checks(), report, note))
                        .build()));
            }
        });
    }

    private static @Nullable Checks next(
            Task task, @Nullable Checks known, @Nullable CheckReport report, JobNote note) {
        if (task.state() != TaskState.RUNNING || task.health() == Health.MAIN_DOWN) {
            return null;
        }
        boolean declared = note.checkedGroups().contains(task.group());
        if (report == null) {
            return declared ? new Checks(Checks.Knowledge.UNSEEN, List.of()) : null;
        }
        // The source also reports on allocations of which it cannot tell yet whether they have checks.
        boolean hasChecks = declared || known != null || !report.results().isEmpty();
        return hasChecks ? report.after(known, task.health()) : null;
    }
}
