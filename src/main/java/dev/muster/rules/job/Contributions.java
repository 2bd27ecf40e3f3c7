package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.Contribution;
import dev.muster.state.ContributionBuilder;
import dev.muster.state.Due;
import dev.muster.state.Group;
import dev.muster.state.GroupTally;
import dev.muster.state.Instance;
import dev.muster.state.Job;
import dev.muster.state.Outage;
import dev.muster.state.Outcome;
import dev.muster.state.Presence;
import dev.muster.state.Reason;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import dev.muster.state.TaskLocation;
import dev.muster.state.TaskRecord;
import dev.muster.state.TaskState;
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

    /** Replaces the instance's stored share in the tallies with its current one, and returns that. */
    static Contribution exchange(JobState jobState, Instance instance, List<Task> open) {
        Contribution before = instance.share();
        Contribution after = of(jobState, instance, open);
        if (!after.equals(before)) {
            add(jobState, instance.group(), before, -1);
            add(jobState, instance.group(), after, 1);
        }
        // Its replacement will be another instance, so the group has to remember why this one is missing.
        boolean leaves = (before.present() || !before.hasTask()) && !after.present() && !after.wanted();
        if (leaves && instance.cause() != null) {
            Counts.add(jobState.group(instance.group()).vacated, instance.cause(), 1);
        }
        if (jobState.inferred() && after.wanted() && !before.wanted()) {
            noteRise(jobState, instance);
        }
        return after;
    }

    private static Contribution of(JobState jobState, Instance instance, List<Task> open) {
        TaskRecord newestRecord = jobState.newest(instance);
        if (newestRecord == null) {
            return Contribution.NONE;
        }
        Task newest = newestRecord.task();

        boolean desiredNumber =
                instance.number() != null && instance.number() < count(jobState.job(), instance.group());
        boolean wanted = !newest.retired()
                && (jobState.inferred() ? stillWanted(jobState, instance, newestRecord) : desiredNumber);
        int serving = 0;
        int spending = 0;
        int placed = 0;
        boolean present = false;
        boolean active = false;
        for (Task task : open) {
            if (InstanceAvailability.serving(task)) {
                serving++;
                spending += Counts.one(InstanceAvailability.unavailable(task));
            }
            placed += Counts.one(task.state() != TaskState.STOPPING);
            present |= instance.number() == null || !task.stoppedOnPurpose();
            active |= task.state().active();
        }
        return ContributionBuilder.builder()
                .hasTask(true)
                .serving(serving)
                .placed(placed)
                .wanted(wanted)
                .retired(desiredNumber && newest.retired())
                .present(present)
                .reserved(serving > 0 && (instance.reservation() != null || spending == serving))
                .outage(serving == 0 && (wanted || present) ? new Outage(instance.cause(), active) : null)
                .outcome(outcome(newest))
                .spots(spots(newest, open))
                .build();
    }

    /** Without wanted counts, an instance is desired until a user stops it or an update drops it. */
    private static boolean stillWanted(JobState jobState, Instance instance, TaskRecord newest) {
        Task task = newest.task();
        // A stop that ends in a failure or a loss is still a stop.
        boolean stopped = task.stoppedOnPurpose() || task.stopWanted();
        if (stopped && task.reason() == Reason.REQUEST) {
            return false;
        }
        if (!stopped || !task.state().ended() || task.reason() != Reason.UPDATE) {
            return true;
        }
        long dropped = requireNonNull(newest.ended()).toEpochMilli()
                + jobState.lifecycle(Rule.AVAILABILITY, instance.group())
                        .settings()
                        .grace()
                        .toMillis();
        if (dropped > jobState.now()) {
            jobState.tables.deadlines().add(dropped, Due.Kind.INSTANCE, instance.key());
        }
        return dropped > jobState.now();
    }

    /** An instance that turns up long after it was created gives its group no new grace. */
    private static void noteRise(JobState jobState, Instance instance) {
        Instant created = requireNonNull(jobState.newest(instance)).task().created();
        long rose = created == null ? jobState.now() : Math.min(jobState.now(), created.toEpochMilli());
        GroupTally group = jobState.group(instance.group());
        group.rising = Math.max(rose, requireNonNullElse(group.rising, rose));
    }

    private static @Nullable Outcome outcome(Task newest) {
        if (newest.stoppedOnPurpose()) {
            return newest.reason() == null || newest.reason() == Reason.REQUEST ? Outcome.CANCELLED : null;
        }
        if (newest.state() == TaskState.SUCCEEDED) {
            return Outcome.SUCCEEDED;
        }
        return newest.state().ended() ? Outcome.FAILED : null;
    }

    private static List<TaskLocation> spots(Task newest, List<Task> open) {
        List<TaskLocation> spots = new ArrayList<>(1);
        if (newest.node() != null && !newest.stoppedOnPurpose()) {
            spots.add(new TaskLocation(
                    newest.node(), newest.nodeName(), newest.state(), InstanceAvailability.serving(newest), true));
        }
        for (Task task : open) {
            if (task.node() != null
                    && task.state().active()
                    && !task.stoppedOnPurpose()
                    && !task.id().equals(newest.id())) {
                spots.add(new TaskLocation(
                        task.node(), task.nodeName(), task.state(), InstanceAvailability.serving(task), false));
            }
        }
        return spots;
    }

    private static void add(JobState jobState, String name, Contribution contribution, int sign) {
        GroupTally group = jobState.group(name);
        group.instances += sign * Counts.one(contribution.hasTask());
        group.serving += sign * contribution.serving();
        group.placed += sign * contribution.placed();
        group.wanted += sign * Counts.one(contribution.wanted());
        group.retired += sign * Counts.one(contribution.retired());
        group.reserved += sign * Counts.one(contribution.reserved());
        if (contribution.outage() != null) {
            Counts.add(group.outages, contribution.outage(), sign);
        }
        if (contribution.outcome() != null) {
            Counts.add(group.outcomes, contribution.outcome(), sign);
        }
        boolean reserved = contribution.reserved();
        for (TaskLocation location : contribution.spots()) {
            Presence presence = jobState.touch(location.node());
            if (sign > 0 && location.nodeName() != null) {
                presence.nodeName = location.nodeName();
            }
            if (location.serving()) {
                Counts.add(presence.serving, name, sign);
                Counts.add(presence.reserved, name, sign * Counts.one(reserved));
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
