package dev.muster.rules.job;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Presence;

/** Counts what a job's service checks say. */
final class ServiceChecks {
    private ServiceChecks() {}

    /** Adds a task to the tallies of its group and its node, or takes it out. */
    static void count(JobState jobState, Task task, int sign) {
        Checks checks = task.checks();
        if (checks == null || task.state() != TaskState.RUNNING || task.stopWanted()) {
            return;
        }
        GroupTally group = jobState.group(task.group());
        group.unknownChecks += sign * Counts.one(InstanceAvailability.checksUnknown(task));
        group.unseenChecks += sign * Counts.one(InstanceAvailability.checksUnseen(task));
        if (ReadinessChecks.onlyUnready(task)) {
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
}
