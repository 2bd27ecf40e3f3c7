package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.Allowance;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.job.Downtime;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Outage;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Finds the cause of each missing instance of a service's group, and whether a grace period excuses it. */
final class Shortfalls {
    /** An instance of which nothing is known has no excuse. */
    private static final Outage UNEXPLAINED = Outage.added(0);

    private Shortfalls() {}

    /**
     * Returns the group's shortfall. Also records in the tally whether the group is short, and drops filled vacancies.
     */
    static Shortfall follow(JobState jobState, String name, int desired) {
        GroupTally group = jobState.group(name);
        boolean isShort = group.serving < desired;
        boolean complete = !isShort && desired + group.paused > 0;
        if (complete || (!group.isShort && group.shortSince > 0)) {
            group.shortSince = jobState.now();
        }
        boolean becameWanted = group.desired == 0;
        group.isShort = isShort;
        group.desired = desired;
        if (isShort && jobState.job().type() == JobType.SERVICE) {
            return excuse(jobState, name, group, becameWanted);
        }
        group.vacancies.clear();
        group.downtime = null;
        return Shortfall.NONE;
    }

    private static Shortfall excuse(JobState jobState, String name, GroupTally group, boolean becameWanted) {
        long now = jobState.now();
        RuleSettings settings = jobState.settings(Rule.AVAILABILITY, name);
        Group declared = jobState.job().group(name);
        UpdatePhase phase = jobState.job().phase(name);
        Allowance allowance = JobStatistics.allowance(jobState, name, group.desired);
        Map<Outage, Integer> outages = explain(group, now);
        Downtime downtime = timed(group, allowance, outages.keySet(), becameWanted, now);

        long grace = settings.grace().toMillis();
        long updateGrace = settings.updateGraceMillis(declared);
        long outageGraceEnds = group.serving > 0
                ? RuleContext.NEVER
                : downtime.outageSince + settings.outageGraceMillis(declared, group.desired, group.millisToServe);
        int unexcused = 0;
        NavigableMap<Excuse, Integer> excused = new TreeMap<>(Excuse.FIRST_TO_END);
        long nextExpiry = RuleContext.NEVER;
        for (Map.Entry<Outage, Integer> entry : outages.entrySet()) {
            Outage outage = entry.getKey();
            long byGrace = outage.excusable() ? outage.wantedSince() + grace : 0;
            long byUpdate = outage.excusedBy(phase) ? Math.min(outage.downSince() + updateGrace, outageGraceEnds) : 0;
            long excusedUntil = Math.max(byGrace, byUpdate);
            if (excusedUntil > now) {
                Excuse.Kind kind = byUpdate > byGrace ? Excuse.Kind.UPDATE : Excuse.Kind.GRACE;
                Counts.add(excused, new Excuse(kind, excusedUntil), entry.getValue());
                nextExpiry = Math.min(nextExpiry, excusedUntil);
            } else {
                unexcused += entry.getValue();
            }
        }
        downtime.excused = group.desired - group.serving - unexcused;
        if (downtime.startingSince != 0 && downtime.startingSince + grace > now) {
            nextExpiry = Math.min(nextExpiry, downtime.startingSince + grace);
        } else {
            downtime.startingSince = 0;
        }
        return new Shortfall(
                group.desired,
                group.serving,
                allowance,
                outages,
                unexcused,
                excused,
                nextExpiry,
                downtime.since,
                downtime.overBudgetSince);
    }

    /** Starts or stops each of the short group's stopwatches. */
    private static Downtime timed(
            GroupTally group, Allowance allowance, Set<Outage> outages, boolean becameWanted, long now) {
        Downtime downtime = requireNonNullElseGet(group.downtime, Downtime::new);
        group.downtime = downtime;
        downtime.since = since(downtime.since, true, now);
        downtime.outageSince = since(downtime.outageSince, group.serving == 0, now);
        downtime.overBudgetSince =
                since(downtime.overBudgetSince, allowance.exceeded(group.serving, group.desired - group.serving), now);
        if (group.serving > 0) {
            downtime.startingSince = 0;
        } else if (becameWanted) {
            // A job that is first seen in a listing has been wanted since it was created. One that was complete before
            // is wanted again from now, although a task that is left from then still has its old times.
            downtime.startingSince = group.shortSince > 0
                    ? now
                    : outages.stream().mapToLong(Outage::wantedSince).min().orElseThrow();
        }
        return downtime;
    }

    /** When a condition turned true; 0 if it is false. */
    private static long since(long before, boolean holds, long now) {
        return !holds ? 0 : before == 0 ? now : before;
    }

    /** Picks one outage for each missing instance. With canaries, twins or tasks without numbers there can be more. */
    private static Map<Outage, Integer> explain(GroupTally group, long now) {
        List<Outage> candidates = new ArrayList<>(group.outages.keySet());
        candidates.addAll(group.vacancies.keySet());
        candidates.sort(likeliestFirst(group, now));

        Map<Outage, Integer> outages = new LinkedHashMap<>();
        int left = Math.max(0, group.desired - group.serving);
        int spare = Vacancies.spare(group);
        for (Outage outage : new LinkedHashSet<>(candidates)) {
            int ofInstances = Math.min(left, Counts.of(group.outages, outage));
            int vacant = Math.min(left - ofInstances, Counts.of(group.vacancies, outage));
            // Credit spare tasks (an extra one starting, an old one stopping) to missing instances that have no task,
            // so that a rolling update excuses those too.
            int withTask = outage.excusable() && !outage.active() ? Math.min(ofInstances + vacant, spare) : 0;
            Counts.add(outages, outage, ofInstances + vacant - withTask);
            Counts.add(outages, outage.withTask(), withTask);
            // A twin's vacancy stays until its task serves or stops, since only that shows whether it is still desired.
            if (!outage.active()) {
                Counts.add(group.vacancies, outage, vacant - Counts.of(group.vacancies, outage));
            }
            left -= ofInstances + vacant;
            spare -= withTask;
        }
        Counts.add(outages, UNEXPLAINED, left);
        return outages;
    }

    /**
     * Faults and older outages first, so that a surplus task neither hides a failure nor restarts a grace period.
     * Superseded outages come last.
     */
    private static Comparator<Outage> likeliestFirst(GroupTally group, long now) {
        return Comparator.<Outage, Boolean>comparing(outage -> Vacancies.superseded(group, outage, now))
                .thenComparing(Outage::excusable)
                .thenComparing(outage -> outage.excusable() ? Reason.UPDATE : requireNonNull(outage.cause()))
                .thenComparingLong(Outage::downSince)
                .thenComparing(outage -> !outage.active())
                .thenComparingLong(Outage::wantedSince)
                .thenComparing(outage -> outage.cause() == null);
    }
}
