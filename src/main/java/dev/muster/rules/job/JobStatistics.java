package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.output.row.GroupStats;
import dev.muster.output.row.GroupStatsBuilder;
import dev.muster.rules.Budgets;
import dev.muster.rules.Counts;
import dev.muster.rules.TaskCounts;
import dev.muster.state.Budget;
import dev.muster.state.Group;
import dev.muster.state.GroupTally;
import dev.muster.state.Job;
import dev.muster.state.Outcome;
import dev.muster.state.Rule;
import dev.muster.state.TaskState;
import java.util.Collection;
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
        GroupStatsBuilder stats = GroupStatsBuilder.builder().available(tally.serving);
        if (job.type().perNode()) {
            return stats.build();
        }
        int desired = desired(jobState, name);
        stats.desired(desired).reserved(tally.reserved);
        if (job.type().runsToCompletion()) {
            return stats.unavailable(0)
                    .unplaced(jobState.dead() ? 0 : Math.max(0, desired - tally.instances))
                    .build();
        }
        return stats.unavailable(Math.max(0, desired - tally.serving))
                .unplaced(Math.max(0, desired - tally.placed))
                .maxUnavailable(Budgets.limit(budget(jobState, name), desired))
                .build();
    }

    static Map<String, GroupStats> groups(JobState jobState) {
        Map<String, GroupStats> groups = new HashMap<>();
        for (String name : jobState.groupNames()) {
            groups.put(name, group(jobState, name));
        }
        return groups;
    }

    static int desired(JobState jobState, String name) {
        if (jobState.job().stopped() || jobState.job().launcher()) {
            return 0;
        }
        GroupTally tally = jobState.group(name);
        return jobState.inferred() ? tally.wanted : Contributions.count(jobState.job(), name) - tally.retired;
    }

    private static Budget budget(JobState jobState, String name) {
        Group group = jobState.job().group(name);
        Budget own = group != null && group.budget() != null
                ? group.budget()
                : jobState.job().budget();
        return own != null
                ? own
                : jobState.lifecycle(Rule.AVAILABILITY, name).settings().maxUnavailable();
    }

    /** The pending tasks, and the instances that have no task to be pending. */
    static int waiting(JobState jobState, Collection<GroupStats> groups) {
        int waiting = Counts.of(jobState.tally.states, TaskState.PENDING);
        for (GroupStats group : groups) {
            waiting += requireNonNullElse(group.unplaced(), 0);
        }
        return waiting;
    }

    /** Whether batch work waits for its next run. */
    static boolean queued(JobState jobState) {
        Job job = jobState.job();
        if (job.queued() != null) {
            return job.queued();
        }
        return !jobState.dead()
                && !job.stopped()
                && !job.launcher()
                && TaskCounts.of(jobState.tally.states).active() == 0;
    }

    /** How batch work ended; null while it goes on, and for a job that only launches others. */
    static @Nullable Outcome outcome(JobState jobState) {
        Job job = jobState.job();
        if (!jobState.dead() || job.launcher()) {
            return null;
        }
        if (job.outcome() != null) {
            return job.outcome();
        }
        Map<Outcome, Integer> newest = new EnumMap<>(Outcome.class);
        int instances = 0;
        for (String name : jobState.groupNames()) {
            GroupTally tally = jobState.group(name);
            Group declared = job.type().perNode() ? null : job.group(name);
            instances += Math.max(tally.instances, declared == null ? 0 : declared.count());
            tally.outcomes.forEach((outcome, count) -> Counts.add(newest, outcome, count));
        }
        if (instances > 0 && Counts.of(newest, Outcome.SUCCEEDED) == instances) {
            return Outcome.SUCCEEDED;
        }
        return newest.containsKey(Outcome.FAILED) && !newest.containsKey(Outcome.CANCELLED)
                ? Outcome.FAILED
                : Outcome.CANCELLED;
    }
}
