package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.rules.Budgets;
import dev.muster.rules.Counts;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TaskCounts;
import dev.muster.rules.job.view.JobFigures;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.TaskState;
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
        return stats.unavailable(Math.max(0, desired - tally.serving))
                .unplaced(Math.max(0, desired - tally.placed))
                .maxUnavailable(Budgets.limit(budget(jobState, name), desired))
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

    static Budget budget(JobState jobState, String name) {
        Group group = jobState.job().group(name);
        Budget own = group != null && group.budget() != null
                ? group.budget()
                : jobState.job().budget();
        return own != null ? own : jobState.settings(Rule.AVAILABILITY, name).maxUnavailable();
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
