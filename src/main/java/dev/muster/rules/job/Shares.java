package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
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
import dev.muster.state.Share;
import dev.muster.state.ShareBuilder;
import dev.muster.state.Spot;
import dev.muster.state.Task;
import dev.muster.state.TaskRecord;
import dev.muster.state.TaskState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out what an instance adds to the tallies of its group and its nodes. */
final class Shares {
    private Shares() {}

    /** The count that the job asks of a group. Instances numbered below it are the desired ones. */
    static int count(Job job, String group) {
        Group declared = job.group(group);
        return declared == null || job.stopped() || job.launcher() ? 0 : declared.count();
    }

    /** Replaces the instance's stored share in the tallies with its current one, and returns that. */
    static Share exchange(JobBook book, Instance instance, List<Task> open) {
        Share before = instance.share();
        Share after = of(book, instance, open);
        if (!after.equals(before)) {
            add(book, instance.group(), before, -1);
            add(book, instance.group(), after, 1);
        }
        // Its replacement will be another instance, so the group has to remember why this one is missing.
        boolean leaves = (before.present() || !before.hasTask()) && !after.present() && !after.wanted();
        if (leaves && instance.cause() != null) {
            Counts.add(book.group(instance.group()).vacated, instance.cause(), 1);
        }
        if (book.inferred() && after.wanted() && !before.wanted()) {
            noteRise(book, instance);
        }
        return after;
    }

    private static Share of(JobBook book, Instance instance, List<Task> open) {
        TaskRecord newestRecord = book.newest(instance);
        if (newestRecord == null) {
            return Share.NONE;
        }
        Task newest = newestRecord.task();

        boolean desiredNumber = instance.number() != null && instance.number() < count(book.job(), instance.group());
        boolean wanted =
                !newest.retired() && (book.inferred() ? stillWanted(book, instance, newestRecord) : desiredNumber);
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
        return ShareBuilder.builder()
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
    private static boolean stillWanted(JobBook book, Instance instance, TaskRecord newest) {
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
                + book.watch(Rule.AVAILABILITY, instance.group())
                        .settings()
                        .grace()
                        .toMillis();
        if (dropped > book.now()) {
            book.tables.agenda().add(dropped, Due.Kind.INSTANCE, instance.key());
        }
        return dropped > book.now();
    }

    /** An instance that turns up long after it was created gives its group no new grace. */
    private static void noteRise(JobBook book, Instance instance) {
        Instant created = requireNonNull(book.newest(instance)).task().created();
        long rose = created == null ? book.now() : Math.min(book.now(), created.toEpochMilli());
        GroupTally group = book.group(instance.group());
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

    private static List<Spot> spots(Task newest, List<Task> open) {
        List<Spot> spots = new ArrayList<>(1);
        if (newest.node() != null && !newest.stoppedOnPurpose()) {
            spots.add(new Spot(
                    newest.node(), newest.nodeName(), newest.state(), InstanceAvailability.serving(newest), true));
        }
        for (Task task : open) {
            if (task.node() != null
                    && task.state().active()
                    && !task.stoppedOnPurpose()
                    && !task.id().equals(newest.id())) {
                spots.add(new Spot(
                        task.node(), task.nodeName(), task.state(), InstanceAvailability.serving(task), false));
            }
        }
        return spots;
    }

    private static void add(JobBook book, String name, Share share, int sign) {
        GroupTally group = book.group(name);
        group.instances += sign * Counts.one(share.hasTask());
        group.serving += sign * share.serving();
        group.placed += sign * share.placed();
        group.wanted += sign * Counts.one(share.wanted());
        group.retired += sign * Counts.one(share.retired());
        group.reserved += sign * Counts.one(share.reserved());
        if (share.outage() != null) {
            Counts.add(group.outages, share.outage(), sign);
        }
        if (share.outcome() != null) {
            Counts.add(group.outcomes, share.outcome(), sign);
        }
        boolean reserved = share.reserved();
        for (Spot spot : share.spots()) {
            Presence presence = book.touch(spot.node());
            if (sign > 0 && spot.nodeName() != null) {
                presence.nodeName = spot.nodeName();
            }
            if (spot.serving()) {
                Counts.add(presence.serving, name, sign);
                Counts.add(presence.reserved, name, sign * Counts.one(reserved));
                reserved = false;
            }
            if (!book.job().type().perNode()) {
                Counts.add(presence.counted, spot.state(), sign);
            } else if (spot.newest() && sign > 0) {
                presence.newest.put(name, spot.state());
            } else if (spot.newest()) {
                presence.newest.remove(name);
            }
        }
    }
}
