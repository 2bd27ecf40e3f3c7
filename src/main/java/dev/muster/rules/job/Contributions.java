package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Causes;
import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.Due;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.ContributionBuilder;
import dev.muster.state.job.Explanation;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.Outage;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskLocation;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out what an instance adds to the tallies of its group and its nodes. */
final class Contributions {
    private Contributions() {}

    /** The count that the job asks of a group. Instances numbered below it are the desired ones. */
    static int count(Job job, String group) {
        Group declared = job.group(group);
        return declared == null || job.stopped() || job.launcher() ? 0 : declared.count();
    }

    /** Replaces an instance's old contribution in the tallies with its new one. */
    static void exchange(JobState jobState, String group, Contribution before, Contribution after) {
        if (!after.equals(before)) {
            add(jobState, group, before, -1);
            add(jobState, group, after, 1);
            // Skip unchanged locations: touching a presence marks its client-status row dirty.
            if (before.reserved() != after.reserved() || !before.locations().equals(after.locations())) {
                addLocations(jobState, group, before, -1);
                addLocations(jobState, group, after, 1);
            }
        }
    }

    /** The contribution of an instance with these tasks that have not ended. */
    static Contribution of(JobState jobState, Instance instance, List<Task> open) {
        TaskRecord newestRecord = jobState.newest(instance);
        if (newestRecord == null) {
            return Crashes.withoutTask(jobState, instance);
        }
        Task newest = newestRecord.task();
        boolean desiredNumber =
                instance.number() != null && instance.number() < count(jobState.job(), instance.group());
        boolean wanted = !newest.retired()
                && !paused(newest)
                && (jobState.inferred() ? stillWanted(jobState, instance, newestRecord) : desiredNumber);

        int serving = 0;
        int spending = 0;
        int placed = 0;
        int paused = 0;
        int arriving = 0;
        int leaving = 0;
        boolean present = false;
        for (Task task : open) {
            paused += Counts.one(paused(task));
            if (paused(task) || task.standby()) {
                continue;
            }
            if (InstanceAvailability.serving(task)) {
                serving++;
                spending += Counts.one(InstanceAvailability.unavailable(task));
            } else if (task.stoppedOnPurpose()) {
                // A task stopped on request or by a scale-down gets no replacement, so it is not counted as spare.
                leaving += Counts.one(task.reason() != Reason.REQUEST);
            } else {
                arriving += Counts.one(task.state().active());
            }
            placed += Counts.one(task.state() != TaskState.STOPPING);
            present |= !task.stoppedOnPurpose();
        }

        boolean perNode = jobState.job().type().perNode();
        boolean active = arriving + leaving > 0;
        boolean down = serving == 0 && (wanted || present || (perNode && active));
        boolean stays =
                perNode ? !newest.stoppedOnPurpose() && newest.state() != TaskState.LOST && paused == 0 : wanted;
        boolean batch = jobState.job().type() == JobType.BATCH;
        boolean surplus = batch && aboveCount(jobState.job(), instance);
        return ContributionBuilder.builder()
                .hasTask(true)
                .surplus(surplus)
                .displaced(batch && wanted && open.isEmpty() && displaced(newest))
                .serving(serving)
                .placed(placed + (jobState.job().type() == JobType.SERVICE ? 0 : paused))
                .paused(paused)
                .spare(down ? Math.max(0, arriving - 1) : arriving + leaving)
                .wanted(wanted)
                .retired(desiredNumber && newest.retired())
                .present(present)
                .reserved(serving > 0 && (instance.reservation() != null || spending == serving))
                .notStarted(jobState.job().type().runsToCompletion() && notStarted(newestRecord))
                .abandoned(wanted && !perNode && !batch && open.isEmpty() && newest.abandoned())
                .passedChecks(ReadinessChecks.passed(open))
                .looping(!surplus && instance.loopEnds() > jobState.now())
                .downAfterLoop(stays && serving == 0 && Crashes.tookPart(jobState, instance))
                .unmarked(
                        jobState.job().type() == JobType.SERVICE && InstanceMarks.unmarked(instance.number(), present))
                .node(perNode ? newest.node() : null)
                .outage(down ? outage(instance, active) : null)
                .outcome(surplus ? null : outcome(newest))
                .locations(locations(jobState, instance, newest, open))
                .build();
    }

    /** The contribution with its outage rebuilt from the instance's updated cause and timestamps. */
    static Contribution timed(Contribution contribution, Instance instance) {
        Outage outage = contribution.outage();
        return outage == null
                ? contribution
                : ContributionBuilder.builder(contribution)
                        .outage(outage(instance, outage.active()))
                        .build();
    }

    private static Outage outage(Instance instance, boolean active) {
        return new Outage(instance.cause(), active, instance.wantedSince(), instance.downSince());
    }

    private static boolean paused(Task task) {
        return task.paused() && task.state().active() && !task.stoppedOnPurpose();
    }

    private static boolean aboveCount(Job job, Instance instance) {
        Group declared = job.group(instance.group());
        return declared != null
                && declared.count() > 0
                && instance.number() != null
                && instance.number() >= declared.count();
    }

    private static boolean displaced(Task newest) {
        return newest.state() == TaskState.LOST
                || (newest.stoppedOnPurpose()
                        && (newest.reason() == Reason.PREEMPTION || newest.reason() == Reason.MAINTENANCE));
    }

    private static boolean notStarted(TaskRecord record) {
        Task task = record.task();
        boolean starting = task.state() == TaskState.STARTING;
        boolean never = task.notStarted() || (starting && record.started() == null && task.restarts() == 0);
        return never && (starting || task.state() == TaskState.RUNNING) && !task.stopWanted() && !task.paused();
    }

    /**
     * For a scheduler that reports no desired counts: an instance is desired until a user stops it, or until an update
     * has stopped it and no replacement has come within {@code grace}.
     */
    private static boolean stillWanted(JobState jobState, Instance instance, TaskRecord newest) {
        Task task = newest.task();
        // stopWanted also covers a task that failed or was lost while it was being stopped.
        boolean stopped = task.stoppedOnPurpose() || task.stopWanted();
        if ((stopped && task.reason() == Reason.REQUEST) || jobState.finishedWork(task)) {
            return false;
        }
        if (!stopped || !task.state().ended() || task.reason() != Reason.UPDATE) {
            return true;
        }
        long dropped = requireNonNull(newest.ended()).toEpochMilli()
                + jobState.settings(Rule.AVAILABILITY, instance.group()).grace().toMillis();
        if (dropped > jobState.now()) {
            jobState.tables.deadlines().add(dropped, Due.Kind.INSTANCE, instance.key());
        }
        return dropped > jobState.now();
    }

    private static @Nullable Outcome outcome(Task newest) {
        if (newest.stoppedOnPurpose()) {
            return newest.reason() == Reason.REQUEST ? Outcome.CANCELLED : null;
        }
        if (newest.state() == TaskState.SUCCEEDED) {
            return Outcome.SUCCEEDED;
        }
        return newest.state().ended() ? Outcome.FAILED : null;
    }

    private static List<TaskLocation> locations(JobState jobState, Instance instance, Task newest, List<Task> open) {
        List<TaskLocation> locations = new ArrayList<>(1);
        if (newest.node() != null && !newest.stoppedOnPurpose()) {
            locations.add(location(jobState, instance, newest, true));
        }
        for (Task task : open) {
            if (task.node() != null
                    && task.state().active()
                    && !task.stoppedOnPurpose()
                    && !task.id().equals(newest.id())) {
                locations.add(location(jobState, instance, task, false));
            }
        }
        return locations;
    }

    private static TaskLocation location(JobState jobState, Instance instance, Task task, boolean newest) {
        long warm = Uptime.warmsUpUntil(jobState, task);
        if (warm > jobState.now()) {
            jobState.tables.deadlines().add(warm, Due.Kind.INSTANCE, instance.key());
        }
        boolean serving = InstanceAvailability.serving(task);
        boolean crashed = !serving && Causes.hasCrashed(task);
        Instant nextTry =
                task.nextTry() == null || task.nextTry().toEpochMilli() <= jobState.now() ? null : task.nextTry();
        if (nextTry != null) {
            jobState.tables.deadlines().add(nextTry.toEpochMilli(), Due.Kind.INSTANCE, instance.key());
        }
        String named =
                jobState.job().type().perNode() && !serving && task.state() != TaskState.SUCCEEDED ? task.id() : null;
        Explanation explanation = crashed || task.message() != null || nextTry != null || named != null
                ? new Explanation(task.group(), task.message(), nextTry, crashed, named)
                : null;
        boolean starting = !serving && !crashed && !jobState.job().type().runsToCompletion() && starting(task);
        return new TaskLocation(
                requireNonNull(task.node()),
                task.nodeName(),
                task.state(),
                serving,
                newest,
                explanation,
                warm > jobState.now(),
                starting,
                !serving && !starting && jobState.job().type() == JobType.SERVICE && holdsItsPlace(task),
                serving && InstanceAvailability.checksUnseen(task));
    }

    /** Whether it would stay if nobody drained its node. */
    private static boolean holdsItsPlace(Task task) {
        return (task.state() == TaskState.STARTING || task.state() == TaskState.RUNNING) && !task.stoppedOnPurpose();
    }

    private static boolean starting(Task task) {
        Reason signal = Causes.signal(task, false);
        return task.state().active() && !task.paused() && !task.standby() && (signal == null || !signal.fault());
    }

    private static void add(JobState jobState, String name, Contribution contribution, int sign) {
        GroupTally group = jobState.group(name);
        group.instances += sign * Counts.one(contribution.hasTask());
        group.serving += sign * contribution.serving();
        group.placed += sign * contribution.placed();
        group.paused += sign * contribution.paused();
        group.spare += sign * contribution.spare();
        group.notStarted += sign * Counts.one(contribution.notStarted());
        group.displaced += sign * Counts.one(contribution.displaced());
        group.surplus += sign * Counts.one(contribution.surplus());
        group.looping += sign * Counts.one(contribution.looping());
        group.downAfterLoop += sign * Counts.one(contribution.downAfterLoop());
        group.abandoned += sign * Counts.one(contribution.abandoned());
        contribution.passedChecks().forEach(check -> Counts.add(group.passing, check, sign));
        group.unmarked += sign * Counts.one(contribution.unmarked());
        group.wanted += sign * Counts.one(contribution.wanted());
        group.retired += sign * Counts.one(contribution.retired());
        group.reserved += sign * Counts.one(contribution.reserved());
        if (contribution.outage() != null) {
            Counts.add(group.outages, contribution.outage(), sign);
        }
        if (contribution.outcome() != null) {
            Counts.add(group.outcomes, contribution.outcome(), sign);
        }
        if (contribution.node() != null) {
            Presence presence = jobState.touch(contribution.node());
            Counts.add(presence.paused, name, sign * contribution.paused());
            Counts.add(presence.notStarted, name, sign * Counts.one(contribution.notStarted()));
            if (sign > 0 && contribution.outage() != null) {
                presence.outages.put(name, contribution.outage());
            } else {
                presence.outages.remove(name);
            }
        }
    }

    private static void addLocations(JobState jobState, String name, Contribution contribution, int sign) {
        boolean reserved = contribution.reserved();
        for (TaskLocation location : contribution.locations()) {
            Presence presence = jobState.touch(location.node());
            if (sign > 0 && location.nodeName() != null) {
                presence.nodeName = location.nodeName();
            }
            if (location.explanation() != null) {
                Counts.add(presence.explanations, location.explanation(), sign);
            }
            Counts.add(presence.starting, name, sign * Counts.one(location.starting()));
            Counts.add(presence.ailing, name, sign * Counts.one(location.ailing()));
            if (location.serving()) {
                Counts.add(presence.unseenChecks, name, sign * Counts.one(location.unseenChecks()));
                Counts.add(presence.serving, name, sign);
                Counts.add(presence.reserved, name, sign * Counts.one(reserved));
                Counts.add(presence.warmingUp, name, sign * Counts.one(location.warmingUp() && !reserved));
                reserved = false;
            }
            if (!jobState.job().type().perNode()) {
                Counts.add(presence.counted, location.state(), sign);
            } else if (location.newest() && sign > 0) {
                presence.newest.put(name, location.state());
            } else if (location.newest()) {
                presence.newest.remove(name);
            }
        }
    }
}
