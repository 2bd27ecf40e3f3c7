package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.model.GroupStats;
import dev.muster.model.GroupStatsBuilder;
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
final class Figures {
    private Figures() {}

    static GroupStats group(JobBook book, String name) {
        Job job = book.job();
        GroupTally tally = book.group(name);
        GroupStatsBuilder stats = GroupStatsBuilder.builder().available(tally.serving);
        if (job.type().perNode()) {
            return stats.build();
        }
        int desired = desired(book, name);
        stats.desired(desired).reserved(tally.reserved);
        if (job.type().runsToCompletion()) {
            return stats.unavailable(0)
                    .unplaced(book.dead() ? 0 : Math.max(0, desired - tally.instances))
                    .build();
        }
        return stats.unavailable(Math.max(0, desired - tally.serving))
                .unplaced(Math.max(0, desired - tally.placed))
                .maxUnavailable(Budgets.limit(budget(book, name), desired))
                .build();
    }

    static Map<String, GroupStats> groups(JobBook book) {
        Map<String, GroupStats> groups = new HashMap<>();
        for (String name : book.groupNames()) {
            groups.put(name, group(book, name));
        }
        return groups;
    }

    static int desired(JobBook book, String name) {
        if (book.job().stopped() || book.job().launcher()) {
            return 0;
        }
        GroupTally tally = book.group(name);
        return book.inferred() ? tally.wanted : Shares.count(book.job(), name) - tally.retired;
    }

    private static Budget budget(JobBook book, String name) {
        Group group = book.job().group(name);
        Budget own = group != null && group.budget() != null
                ? group.budget()
                : book.job().budget();
        return own != null
                ? own
                : book.watch(Rule.AVAILABILITY, name).settings().maxUnavailable();
    }

    /** The pending tasks, and the instances that have no task to be pending. */
    static int waiting(JobBook book, Collection<GroupStats> groups) {
        int waiting = Counts.of(book.tally.states, TaskState.PENDING);
        for (GroupStats group : groups) {
            waiting += requireNonNullElse(group.unplaced(), 0);
        }
        return waiting;
    }

    /** Whether batch work waits for its next run. */
    static boolean queued(JobBook book) {
        Job job = book.job();
        if (job.queued() != null) {
            return job.queued();
        }
        return !book.dead()
                && !job.stopped()
                && !job.launcher()
                && TaskCounts.of(book.tally.states).active() == 0;
    }

    /** How batch work ended; null while it goes on, and for a job that only launches others. */
    static @Nullable Outcome outcome(JobBook book) {
        Job job = book.job();
        if (!book.dead() || job.launcher()) {
            return null;
        }
        if (job.outcome() != null) {
            return job.outcome();
        }
        Map<Outcome, Integer> newest = new EnumMap<>(Outcome.class);
        int instances = 0;
        for (String name : book.groupNames()) {
            GroupTally tally = book.group(name);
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
