package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.Outage;
import dev.muster.state.job.ScaleUp;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tracks, for each slot of a service's group, since when it has been desired and since when it has been down. The grace
 * periods run from these times.
 *
 * <p>An instance stores them itself. A slot without an instance is a <em>vacancy</em>, stored in the group's tally. It
 * arises from a scale-up, from the end of an unnumbered task, or from the end of one of two {@link Twins}: tasks that
 * share an instance number. The next task inherits a vacancy's times, so replacing a task never restarts a grace
 * period.
 */
final class Vacancies {
    /** From this many distinct outages on, new times are rounded to seconds, so that the tally's entries merge. */
    private static final int MANY_OUTAGES = 64;

    private Vacancies() {}

    /** Opens a vacancy for each instance that a new job record adds, desired since {@code time}. */
    static void resize(JobState jobState, Job before, long time) {
        for (String name : jobState.tally.groups.keySet()) {
            int count = count(jobState.job(), name);
            jobState.group(name).scaleUps.removeIf(scaleUp -> scaleUp.from() >= count);
        }
        for (Group declared : jobState.job().groups()) {
            int was = count(before, declared.name());
            int added = count(jobState.job(), declared.name()) - was;
            if (added > 0) {
                RuleSettings settings = jobState.settings(Rule.AVAILABILITY, declared.name());
                long longest = Math.max(settings.grace().toMillis(), settings.updateGraceMillis(declared));
                GroupTally group = jobState.group(declared.name());
                group.scaleUps.removeIf(scaleUp -> scaleUp.time() + longest < jobState.now());
                group.scaleUps.add(new ScaleUp(time, was));
                Counts.add(group.vacancies, Outage.added(time), added);
            }
        }
    }

    /** On a scale-down, removes this many vacancies that never had a task, the newest first. */
    static void close(GroupTally group, int places) {
        List<Outage> newestFirst = group.vacancies.keySet().stream()
                .filter(vacancy -> vacancy.equals(Outage.added(vacancy.wantedSince())))
                .sorted(Comparator.comparingLong(Outage::wantedSince).reversed())
                .toList();
        int left = places;
        for (Outage vacancy : newestFirst) {
            int closed = Math.min(left, Counts.of(group.vacancies, vacancy));
            Counts.add(group.vacancies, vacancy, -closed);
            left -= closed;
        }
    }

    private static int count(Job job, String group) {
        return job.type() == JobType.SERVICE ? Contributions.count(job, group) : 0;
    }

    /** Gives an instance the times that follow from the change of its contribution, and opens or fills vacancies. */
    static Instance follow(JobState jobState, Instance instance, Contribution after) {
        GroupTally group = jobState.group(instance.group());
        Contribution before = instance.contribution();
        long now = group.outages.size() < MANY_OUTAGES
                ? jobState.now()
                : jobState.now() - Math.floorMod(jobState.now(), 1000);
        if (after.paused() > before.paused()) {
            return instance;
        }
        if (before.paused() > after.paused() && before.present() && after.placed() > before.placed()) {
            // The second of two twins has resumed, which leaves the times of the first alone.
            return instance;
        }
        Instance timed = instance;
        if (before.serving() > 0 && after.serving() == 0) {
            // Reset wantedSince of an unnumbered instance that has served, so that its replacement inherits no startup
            // grace.
            timed = with(instance, instance.number() == null && !jobState.inferred() ? 0 : instance.wantedSince(), now);
        } else if ((before.paused() > after.paused() || before.retired()) && holdsPlace(after)) {
            timed = with(instance, now, now);
        } else if (after.wanted() && !before.wanted()) {
            timed = jobState.inferred() ? created(jobState, instance, now) : added(group, instance, now);
        } else if (after.present()
                && !before.present()
                && (!after.wanted() || superseded(group, before.outage(), now))) {
            timed = filling(group, instance, after, now);
        }
        // Open a vacancy when the instance gives up its slot, since the replacement will have another instance key.
        boolean forgotten = before.wanted() && !after.hasTask() && !jobState.inferred();
        boolean leaves =
                (before.present() || !before.hasTask() || forgotten) && !holdsPlace(after) && after.paused() == 0;
        boolean scaledAway = instance.number() != null && after.hasTask();
        if (leaves && (timed.cause() != null || (before.present() && !scaledAway))) {
            long down = before.hasTask() ? timed.downSince() : now;
            Counts.add(group.vacancies, new Outage(timed.cause(), false, timed.wantedSince(), down), 1);
        }
        return timed;
    }

    /** The tasks that do not serve and are not known to stand for a slot. */
    static int spare(GroupTally group) {
        int spare = group.spare;
        for (Outage vacancy : group.vacancies.keySet()) {
            spare -= Counts.one(vacancy.active());
        }
        return Math.max(0, spare);
    }

    private static boolean holdsPlace(Contribution contribution) {
        return contribution.wanted() || contribution.present();
    }

    /**
     * Whether the group has been complete since this outage began, so that another task has taken its place. Nomad
     * leaves such gaps in the numbers after a revert, and where tasks share a number.
     */
    static boolean superseded(GroupTally group, @Nullable Outage outage, long now) {
        long lastComplete = group.isShort ? group.shortSince : now;
        return outage != null && !outage.active() && group.desired > 0 && outage.downSince() < lastComplete;
    }

    /** For a scheduler without desired counts: the instance is desired since its task's creation time. */
    private static Instance created(JobState jobState, Instance instance, long now) {
        Instant created = requireNonNull(jobState.newest(instance)).task().created();
        long since = created == null ? now : Math.min(now, created.toEpochMilli());
        return with(instance, since, since);
    }

    /** Sets the times of a newly desired instance from the vacancy of the scale-up that added its number. */
    private static Instance added(GroupTally group, Instance instance, long now) {
        long since = 0;
        long nextScaleUp = RuleContext.NEVER;
        for (ScaleUp scaleUp : group.scaleUps) {
            if (scaleUp.from() <= requireNonNull(instance.number())) {
                since = scaleUp.time();
            } else {
                nextScaleUp = Math.min(nextScaleUp, scaleUp.time());
            }
        }
        // Take a vacancy of that scale-up, unless spare tasks already account for them all.
        int own = Counts.of(group.vacancies, Outage.added(since));
        if (own > spare(group)) {
            Counts.add(group.vacancies, Outage.added(since), -1);
            return with(instance, since, since);
        }
        // Prefer vacancies from before the next scale-up, whose own belong to higher numbers.
        Outage vacancy = own > 0 ? null : takeNewest(group, nextScaleUp - 1);
        vacancy = vacancy != null ? vacancy : takeNewest(group, RuleContext.NEVER);
        if (vacancy != null) {
            return with(instance, vacancy.wantedSince(), vacancy.downSince());
        }
        return with(instance, since, group.isShort ? since : now);
    }

    /** Sets the times of an instance that held no slot and now has a task, from the newest vacancy. */
    private static Instance filling(GroupTally group, Instance instance, Contribution after, long now) {
        Outage vacancy = after.wanted() ? claim(group, now) : takeNewest(group, RuleContext.NEVER);
        if (vacancy == null && after.wanted() && group.isShort) {
            return instance;
        }
        Instance timed =
                vacancy == null ? with(instance, 0, now) : with(instance, vacancy.wantedSince(), vacancy.downSince());
        // A cause from before the group was last complete says nothing about this task.
        return after.wanted() ? timed.edit().cause(null).build() : timed;
    }

    /**
     * The outage of the slot that a task stands for if its number does not say. Without a vacancy, that is the newest of
     * an instance that has no task: a scale-up gives its times to the numbers that it adds, which the scheduler need
     * not use.
     */
    static @Nullable Outage claim(GroupTally group, long now) {
        Outage vacancy = takeNewest(group, RuleContext.NEVER);
        return vacancy != null
                ? vacancy
                : group.outages.keySet().stream()
                        .filter(outage -> !outage.active() && outage.cause() == null && !superseded(group, outage, now))
                        .max(Comparator.comparingLong(Outage::downSince))
                        .orElse(null);
    }

    /**
     * Removes and returns the newest excusable vacancy that names no twin and began by {@code emptyBy}. The older ones remain, so that
     * their grace still runs out.
     */
    static @Nullable Outage takeNewest(GroupTally group, long emptyBy) {
        Outage newest = null;
        for (Outage vacancy : group.vacancies.keySet()) {
            if (vacancy.excusable()
                    && vacancy.twin() == null
                    && vacancy.downSince() <= emptyBy
                    && (newest == null || vacancy.downSince() > newest.downSince())) {
                newest = vacancy;
            }
        }
        if (newest != null) {
            Counts.add(group.vacancies, newest, -1);
        }
        return newest;
    }

    private static Instance with(Instance instance, long wantedSince, long downSince) {
        return instance.edit()
                .wantedSince(wantedSince)
                .downSince(Math.max(downSince, instance.downSince()))
                .build();
    }
}
