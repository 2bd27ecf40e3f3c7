package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Outage;
import dev.muster.state.violation.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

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
        group.isShort = isShort;
        group.desired = desired;
        if (isShort && jobState.job().type() == JobType.SERVICE) {
            return excuse(jobState, name, group);
        }
        group.vacancies.clear();
        return Shortfall.NONE;
    }

    private static Shortfall excuse(JobState jobState, String name, GroupTally group) {
        RuleSettings settings = jobState.settings(Rule.AVAILABILITY, name);
        long grace = settings.grace().toMillis();
        long updateGrace = settings.updateGraceMillis(jobState.job().group(name));
        UpdatePhase phase = jobState.job().phase(name);

        Map<Outage, Integer> outages = explain(group, jobState.now());
        int unexcused = 0;
        long nextExpiry = RuleContext.NEVER;
        for (Map.Entry<Outage, Integer> entry : outages.entrySet()) {
            Outage outage = entry.getKey();
            long excusedUntil = Math.max(
                    outage.excusable() ? outage.wantedSince() + grace : 0,
                    outage.excusedBy(phase) ? outage.downSince() + updateGrace : 0);
            if (excusedUntil > jobState.now()) {
                nextExpiry = Math.min(nextExpiry, excusedUntil);
            } else {
                unexcused += entry.getValue();
            }
        }
        return new Shortfall(
                group.desired, group.serving, JobStatistics.budget(jobState, name), outages, unexcused, nextExpiry);
    }

    /** Picks one outage for each missing instance. With canaries, twins or tasks without numbers there can be more. */
    private static Map<Outage, Integer> explain(GroupTally group, long now) {
        List<Outage> candidates = new ArrayList<>(group.outages.keySet());
        candidates.addAll(group.vacancies.keySet());
        candidates.sort(likeliestFirst(group, now));

        Map<Outage, Integer> outages = new LinkedHashMap<>();
        int left = Math.max(0, group.desired - group.serving);
        int spare = group.spare;
        for (Outage outage : new LinkedHashSet<>(candidates)) {
            int ofInstances = Math.min(left, Counts.of(group.outages, outage));
            int vacant = Math.min(left - ofInstances, Counts.of(group.vacancies, outage));
            // Credit spare tasks (an extra one starting, an old one stopping) to missing instances that have no task,
            // so that a rolling update excuses those too.
            int withTask = outage.excusable() && !outage.active() ? Math.min(ofInstances + vacant, spare) : 0;
            Counts.add(outages, outage, ofInstances + vacant - withTask);
            Counts.add(outages, outage.withTask(), withTask);
            Counts.add(group.vacancies, outage, vacant - Counts.of(group.vacancies, outage));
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
