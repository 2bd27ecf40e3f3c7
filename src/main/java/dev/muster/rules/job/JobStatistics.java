package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.rules.Allowance;
import dev.muster.rules.Counts;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TaskCounts;
import dev.muster.rules.job.view.JobFigures;
import dev.muster.rules.job.violation.RequiredRule;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Downtime;
import dev.muster.state.job.GroupState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.violation.Rule;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of a job and its groups, read off the tallies. */
final class JobStatistics {
    private JobStatistics() {}

    static GroupStats group(JobState jobState, String name) {
        Job job = jobState.job();
        GroupTally tally = jobState.group(name);
        GroupStatsBuilder stats = GroupStatsBuilder.builder()
                .available(tally.serving)
                .failingChecks(SummaryText.checkNames(tally.failingChecks.keySet()))
                .unknownChecks(tally.unknownChecks == 0 ? null : tally.unknownChecks)
                .unseenChecks(tally.unseenChecks == 0 ? null : tally.unseenChecks);
        if (job.type().perNode()) {
            return stats.build();
        }
        int desired = desired(jobState, name);
        stats.desired(desired).reserved(tally.reserved).message(job.placementFailure(name));
        if (job.type().runsToCompletion()) {
            return stats.unavailable(0)
                    .notStarted(tally.notStarted == 0 ? null : tally.notStarted)
                    .displaced(tally.displaced == 0 || jobState.dead() ? null : tally.displaced)
                    .unplaced(jobState.dead() ? 0 : Math.max(0, desired - tally.instances))
                    .build();
        }
        Group declared = job.group(name);
        Allowance allowance = allowance(jobState, name, desired);
        int unplaced = Math.max(0, desired - tally.placed);
        int abandoned = Math.min(tally.abandoned, unplaced);
        return stats.state(state(jobState, name, desired))
                .unavailable(Math.max(0, desired - tally.serving))
                .unplaced(unplaced)
                .abandoned(abandoned == 0 ? null : abandoned)
                .maxUnavailable(allowance.limit())
                .outageAllowed((allowance.limit() != null && allowance.outageAllowed()) ? true : null)
                .minUptime((Uptime.minimumMillis(jobState, name) + 999) / 1000)
                .migrateMaxParallel(
                        declared == null || declared.migrateMaxParallel() == 0 ? null : declared.migrateMaxParallel())
                .build();
    }

    static JobFigures figures(JobState jobState) {
        Map<String, GroupStats> groups = new HashMap<>();
        int waiting = Counts.of(jobState.tally.states, TaskState.PENDING);
        for (String name : jobState.groupNames()) {
            GroupStats group = group(jobState, name);
            groups.put(name, group);
            waiting += requireNonNullElse(group.unplaced(), 0);
        }
        boolean queued = jobState.job().type().runsToCompletion() && queued(jobState);
        return new JobFigures(
                groups, Collections.unmodifiableMap(jobState.tally.states), waiting, queued, jobState.tally.runs);
    }

    static int desired(JobState jobState, String name) {
        if (jobState.job().stopped() || jobState.job().launcher()) {
            return 0;
        }
        GroupTally tally = jobState.group(name);
        if (jobState.inferred()) {
            return tally.wanted;
        }
        int paused = jobState.job().type() == JobType.SERVICE ? tally.paused : 0;
        return Math.max(0, Contributions.count(jobState.job(), name) - tally.retired - paused);
    }

    static Allowance allowance(JobState jobState, String name, int desired) {
        Budget own = jobState.job().budgetOf(name);
        return Allowance.of(
                own != null
                        ? own
                        : requireNonNull(
                                jobState.settings(Rule.AVAILABILITY, name).maxUnavailable()),
                desired);
    }

    /**
     * The state of a group, by its present counts and the excuses of its last judgement; null unless it is a service's
     * and meant to serve.
     */
    static @Nullable GroupState state(JobState jobState, String name, int desired) {
        if (jobState.job().type() != JobType.SERVICE) {
            return null;
        }
        if (desired == 0) {
            return requiredButOff(jobState, name);
        }
        GroupTally group = jobState.group(name);
        if (group.serving >= desired) {
            // Fast path for a complete group, which needs no lookup of its settings.
            return GroupState.UP;
        }
        Downtime downtime = group.downtime;
        int missing = desired - group.serving;
        int excused = downtime == null ? 0 : Math.min(missing, downtime.excused);
        return allowance(jobState, name, desired)
                .state(group.serving, missing, missing - excused, downtime != null && downtime.startingSince != 0);
    }

    /**
     * The state of a group that has no desired instance. It is down while {@code required} holds for its service, unless
     * it is a spare group that was at 0 while others served.
     */
    private static @Nullable GroupState requiredButOff(JobState jobState, String name) {
        if (!RequiredRule.holds(jobState)) {
            return null;
        }
        Group declared = jobState.job().group(name);
        boolean meantToServe = jobState.group(name).state != null
                || (declared != null && (declared.count() > 0 || neverSeenWanted(jobState)));
        return meantToServe ? GroupState.OUTAGE : null;
    }

    private static boolean neverSeenWanted(JobState jobState) {
        return jobState.job().groups().stream().allMatch(group -> group.count() == 0)
                && jobState.tally.groups.values().stream().allMatch(group -> group.state == null);
    }

    private static boolean queued(JobState jobState) {
        Job job = jobState.job();
        if (job.queued() != null) {
            return job.queued();
        }
        return !jobState.dead()
                && !job.stopped()
                && !job.launcher()
                && TaskCounts.of(jobState.tally.states).active() == 0;
    }

    static @Nullable Outcome outcome(JobState jobState) {
        Job job = jobState.job();
        if (!jobState.dead() || job.launcher()) {
            return null;
        }
        if (job.outcome() != null) {
            return job.outcome();
        }
        Outcome outcome = inferredOutcome(jobState);
        return outcome == Outcome.FAILED && jobState.tally.endedCancelled ? Outcome.CANCELLED : outcome;
    }

    private static Outcome inferredOutcome(JobState jobState) {
        Job job = jobState.job();
        Map<Outcome, Integer> newest = outcomes(jobState);
        int known = 0;
        int all = 0;
        for (String name : jobState.groupNames()) {
            int instances = jobState.group(name).instances - jobState.group(name).surplus;
            Group declared = job.type().perNode() ? null : job.group(name);
            known += instances;
            all += Math.max(instances, declared == null ? 0 : declared.count());
        }
        int succeeded = Counts.of(newest, Outcome.SUCCEEDED);
        if (all > 0 && succeeded == all) {
            return Outcome.SUCCEEDED;
        }
        // A cancelled instance hides another's failure only if the whole job was stopped.
        boolean calledOff = job.stopped() || job.cancelRequested();
        if (newest.containsKey(Outcome.CANCELLED) && (calledOff || !newest.containsKey(Outcome.FAILED))) {
            return Outcome.CANCELLED;
        }
        boolean killed = known > Counts.total(newest);
        if (calledOff) {
            // A job that had already failed stays failed when it is stopped.
            return newest.containsKey(Outcome.FAILED) && !killed ? Outcome.FAILED : Outcome.CANCELLED;
        }
        // An instance without a task counts as failed only if the job was seen alive and none of its tasks was deleted.
        // Otherwise it may have succeeded unseen.
        boolean seenWhole = jobState.tally.alive != null && jobState.tally.records == jobState.tally.runs.runs();
        return known > succeeded || (all > known && seenWhole) ? Outcome.FAILED : Outcome.CANCELLED;
    }

    /** How the newest tasks of the job's instances ended. One that the scheduler killed is in none of the counts. */
    private static Map<Outcome, Integer> outcomes(JobState jobState) {
        Map<Outcome, Integer> newest = new EnumMap<>(Outcome.class);
        for (String name : jobState.groupNames()) {
            jobState.group(name).outcomes.forEach((outcome, count) -> Counts.add(newest, outcome, count));
        }
        return newest;
    }
}
