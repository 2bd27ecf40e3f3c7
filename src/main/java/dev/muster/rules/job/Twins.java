package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Causes;
import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.Outage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a task of a service whose instance number may stand for several slots. The instance stores the cause and the
 * times of one of them, its <em>own</em>. Each other slot that is missing is a {@linkplain Vacancies vacancy} that names
 * its task, and passes to the task that reports that one as its {@code previous}.
 *
 * <p>New tasks that name no {@code previous} take the missing slots in the order of their reports, so two slots that go
 * missing together can swap their excuses.
 */
final class Twins {
    private final JobState jobState;
    private final GroupTally group;
    private final Instance instance;
    private final Task task;
    /** The instance's other tasks that have not ended. */
    private final List<Task> others;

    /** @param instance with the contribution from before the task's change */
    private Twins(JobState jobState, Instance instance, Task task) {
        this.jobState = jobState;
        this.group = jobState.group(instance.group());
        this.instance = instance;
        this.task = task;
        this.others = jobState.open(instance).stream()
                .filter(other -> !other.id().equals(task.id()))
                .toList();
    }

    /** Books a task's change on the slot that it stands for: the instance's own, or a vacancy. */
    static Instance follow(JobState jobState, Instance instance, @Nullable Task before, Task task, boolean meantToEnd) {
        boolean alone = jobState.job().type() != JobType.SERVICE
                || instance.number() == null
                || (instance.open().size() <= Counts.one(!task.state().ended())
                        && jobState.group(instance.group()).vacancies.isEmpty());
        return alone
                ? withCause(instance, before, task, meantToEnd)
                : new Twins(jobState, instance, task).follow(before, meantToEnd);
    }

    /** Those of an instance's tasks that stand for its own slot. */
    static List<Task> ofOwnSlot(GroupTally group, List<Task> open) {
        return group.vacancies.isEmpty()
                ? open
                : open.stream()
                        .filter(task -> vacancyOf(group, last(task, open).id()) == null)
                        .toList();
    }

    /** A task that is deleted leaves its vacancy empty. */
    static void forget(GroupTally group, Task task) {
        Outage vacancy = take(group, task.id());
        if (vacancy != null) {
            Counts.add(group.vacancies, vacancy.heldBy(null, false), 1);
        }
    }

    private static Instance withCause(Instance instance, @Nullable Task before, Task task, boolean meantToEnd) {
        Reason cause = Causes.next(instance.cause(), before, task, meantToEnd);
        return cause == instance.cause()
                ? instance
                : instance.edit().cause(cause).build();
    }

    private Instance follow(@Nullable Task before, boolean meantToEnd) {
        boolean served = before != null && InstanceAvailability.serving(before);
        if (InstanceAvailability.serving(task)) {
            if (!served) {
                fill(
                        before == null
                                ? inherited()
                                : take(group, last(task, others).id()));
            }
            return withCause(instance, before, task, meantToEnd);
        }
        Outage vacancy = before == null ? inherited() : served ? vacated() : resumedOrHeld(before);
        // No task replaces one that a lower count has stopped.
        boolean dropped = task.paused() || (!served && task.stoppedOnPurpose() && task.reason() == Reason.REQUEST);
        if (vacancy == null) {
            return dropped
                    ? handOverOwnSlot(withCause(instance, before, task, meantToEnd))
                    : withCause(instance, before, task, meantToEnd);
        }
        if (!dropped) {
            Task holder = last(task, others);
            Reason cause = Causes.next(vacancy.cause(), before, task, meantToEnd);
            Counts.add(
                    group.vacancies,
                    new Outage(cause, live(holder), vacancy.wantedSince(), vacancy.downSince(), holder.id()),
                    1);
        }
        return instance;
    }

    /** The vacancy that a new task stands for; null if it is for the instance's own slot, or for none. */
    private @Nullable Outage inherited() {
        Outage named = task.previous() == null ? null : take(group, task.previous());
        if (named != null) {
            return named;
        }
        boolean ownSlotTaken = ofOwnSlot(group, others).stream().anyMatch(other -> live(other) && !related(other));
        if (!ownSlotTaken || !live(task) || others.stream().anyMatch(other -> live(other) && related(other))) {
            return null;
        }
        // Nomad names no predecessor for a replacement that had to wait for room.
        return instance.tasks().latest().stream()
                .map(mark -> vacancyOf(group, mark.id()))
                .filter(vacancy -> vacancy != null && !vacancy.active())
                .findFirst()
                .map(vacancy -> take(group, requireNonNull(vacancy.twin())))
                .orElseGet(() -> Vacancies.claim(group, jobState.now()));
    }

    /** A task that stops serving while its twin goes on leaves a vacancy. */
    private @Nullable Outage vacated() {
        return twinServes() ? new Outage(null, false, 0, jobState.now()) : null;
    }

    /** The second of two twins that resumes from a pause is desired again from now. */
    private @Nullable Outage resumedOrHeld(Task before) {
        Outage held = take(group, task.id());
        boolean resumes = before.paused() && live(task) && others.stream().anyMatch(Twins::live);
        return resumes ? Outage.added(jobState.now()) : held;
    }

    /** The task has begun to serve, and ends this vacancy. The instance's own slot may then become one. */
    private void fill(@Nullable Outage vacancy) {
        Outage own = instance.contribution().outage();
        if (vacancy == null) {
            if (twinServes()) {
                Vacancies.takeNewest(group, jobState.task(task.id()).created().toEpochMilli());
            }
        } else if (own != null) {
            Task owner = owner();
            // A new task that names no predecessor may have been started ahead of the one that an update has stopped.
            boolean replaced = task.previous() == null && own.excusable() && (owner == null || !live(owner));
            Counts.add(
                    group.vacancies,
                    replaced
                            ? vacancy.heldBy(null, false)
                            : own.heldBy(owner == null ? null : owner.id(), owner != null && live(owner)),
                    1);
        }
    }

    /** The last task of the instance's own slot. */
    private @Nullable Task owner() {
        List<Task> known = Stream.concat(
                        others.stream().filter(Twins::live),
                        instance.tasks().latest().stream()
                                .map(mark -> jobState.task(mark.id()).task()))
                .toList();
        return known.stream()
                .filter(other -> !other.id().equals(task.id()) && !other.standby())
                .filter(other -> last(other, known).equals(other) && vacancyOf(group, other.id()) == null)
                .findFirst()
                .orElse(null);
    }

    /** The instance's own slot is no longer desired, so it takes over that of a twin. */
    private Instance handOverOwnSlot(Instance changed) {
        if (ofOwnSlot(group, others).stream().noneMatch(Twins::live)) {
            for (Task other : others) {
                Outage vacancy = take(group, other.id());
                if (vacancy != null) {
                    return changed.edit()
                            .cause(vacancy.cause())
                            .wantedSince(vacancy.wantedSince())
                            .downSince(vacancy.downSince())
                            .build();
                }
            }
        }
        return changed;
    }

    /** Whether another slot of this number is served, and this task's is not by its predecessor or its successor. */
    private boolean twinServes() {
        List<Task> serving =
                others.stream().filter(InstanceAvailability::serving).toList();
        return !serving.isEmpty() && serving.stream().noneMatch(this::related);
    }

    private boolean related(Task other) {
        return other.id().equals(task.previous()) || task.id().equals(other.previous());
    }

    /** Whether the scheduler counts on it to fill a slot. */
    private static boolean live(Task task) {
        return task.state().active()
                && task.state() != TaskState.UNKNOWN
                && !task.stoppedOnPurpose()
                && !task.standby()
                && !task.paused();
    }

    /** The one of these that replaces the task, or else the task. */
    private static Task last(Task task, List<Task> tasks) {
        return tasks.stream()
                .filter(other -> task.id().equals(other.previous()))
                .findFirst()
                .orElse(task);
    }

    private static @Nullable Outage vacancyOf(GroupTally group, String task) {
        for (Outage vacancy : group.vacancies.keySet()) {
            if (task.equals(vacancy.twin())) {
                return vacancy;
            }
        }
        return null;
    }

    private static @Nullable Outage take(GroupTally group, String task) {
        Outage vacancy = vacancyOf(group, task);
        if (vacancy != null) {
            Counts.add(group.vacancies, vacancy, -1);
        }
        return vacancy;
    }
}
