package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Rule;
import org.jspecify.annotations.Nullable;

/** Counts what a job's service checks say, and decides for which tasks a readiness check counts. */
final class ServiceChecks {
    private ServiceChecks() {}

    /** Adds a task to the tallies of its group and its node, or takes it out. */
    static void count(JobState jobState, Task task, int sign) {
        Checks checks = task.checks();
        if (checks == null || task.state() != TaskState.RUNNING || task.stopWanted()) {
            return;
        }
        GroupTally group = jobState.group(task.group());
        group.unknownChecks += sign * Counts.one(checks.knowledge() == Checks.Knowledge.UNKNOWN);
        group.unseenChecks += sign * Counts.one(checks.knowledge() == Checks.Knowledge.UNSEEN);
        if (onlyUnready(task)) {
            group.unreadyDown += sign * Counts.one(checks.readinessCounts());
            group.unreadyServing += sign * Counts.one(!checks.readinessCounts());
        }
        Check blocking = task.blockingCheck();
        if (blocking != null) {
            Counts.add(group.failingChecks, blocking.name(), sign);
        }
        if (task.node() != null) {
            Presence presence = jobState.touch(task.node());
            if (blocking != null) {
                Counts.add(presence.failingChecks, blocking.name(), sign);
            }
            Counts.add(
                    presence.unknownChecks, task.group(), sign * Counts.one(InstanceAvailability.servingInDoubt(task)));
        }
    }

    /**
     * The report with its {@code readinessCounts} decided. Deferring that to {@link #review} would count an unready
     * task as serving for a moment, which clears its instance's cause.
     */
    static Task judge(JobState jobState, @Nullable TaskRecord known, Task report) {
        if (!onlyUnready(report)) {
            return report;
        }
        boolean wasReady = known != null
                && !known.gone()
                && known.task().group().equals(report.group())
                && InstanceAvailability.serving(known.task())
                && !onlyUnready(known.task());
        return withReadiness(report, readinessCounts(jobState, report.group(), Counts.one(wasReady)));
    }

    /** Judges the unready tasks again where their group has lost its last ready task, or gained its first. */
    static void review(JobState jobState) {
        jobState.tally.groups.forEach((name, group) -> {
            if (group.unreadyServing + group.unreadyDown == 0) {
                return;
            }
            boolean counts = readinessCounts(jobState, name, 0);
            if ((counts ? group.unreadyServing : group.unreadyDown) > 0) {
                TaskRecords records = new TaskRecords(jobState);
                jobState.instances(name).stream()
                        .flatMap(instance -> jobState.open(instance).stream())
                        .filter(ServiceChecks::onlyUnready)
                        .toList()
                        .forEach(task -> records.amend(withReadiness(task, counts)));
            }
        });
    }

    /** A task without a result counts as ready, so that a standby that is polled before its leader pages nobody. */
    private static boolean readinessCounts(JobState jobState, String name, int noLongerReady) {
        return switch (jobState.settings(Rule.AVAILABILITY, name).readiness()) {
            case GROUP -> {
                GroupTally group = jobState.tally.groups.get(name);
                yield group == null || group.serving - group.unreadyServing - noLongerReady <= 0;
            }
            case INSTANCE -> true;
            case IGNORE -> false;
        };
    }

    private static boolean onlyUnready(Task task) {
        Checks checks = task.checks();
        return checks != null && checks.unready() && InstanceAvailability.serving(withReadiness(task, false));
    }

    private static Task withReadiness(Task task, boolean counts) {
        Checks checks = requireNonNull(task.checks());
        return checks.readinessCounts() == counts
                ? task
                : task.edit().checks(checks.withReadiness(counts)).build();
    }
}
