package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Counts;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Crash;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.InstanceBuilder;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.Outage;
import dev.muster.state.job.ScaleUp;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a job that an earlier release stored under the present rules, so that the upgrade by itself pages nobody.
 *
 * <p>It runs once, when the job is first opened after a restore.
 */
final class FormatMigration {
    static final int CURRENT = 2;

    private FormatMigration() {}

    static void fromVersion1(JobState jobState) {
        JobTally tally = jobState.tally;
        tally.pending = move(tally.pending, Rule.PENDING, tally.episodes);
        tally.batchFailed = move(tally.batchFailed, Rule.BATCH_FAILED, tally.episodes);

        Map<Outcome, Integer> outcomes = JobStatistics.outcomes(jobState);
        boolean failed = outcomes.containsKey(Outcome.FAILED) && !outcomes.containsKey(Outcome.CANCELLED);
        tally.endedCancelled = jobState.dead() && !failed;

        tally.groups.values().forEach(group -> migrate(group, jobState.now()));
        Instances instances = new Instances(jobState);
        jobState.tables.instances().all().values().forEach(instance -> instances.save(migrated(jobState, instance)));

        // The later stages lack what the new rules need to know of the job.
        JobRecords records = new JobRecords(jobState);
        records.tellCoverage(null, records.placement());
        jobState.tasks().forEach(new TaskRecords(jobState)::announceExpendable);
        tally.format = CURRENT;
        JobRows.note(jobState);
    }

    /** Files an episode under its rule, and gives what stays in its old field: nothing. */
    private static @Nullable Episode move(@Nullable Episode episode, Rule rule, Map<Rule, Episode> episodes) {
        if (episode != null) {
            episodes.put(rule, episode);
        }
        return null;
    }

    /** All instances keep the grace that the group had. An update's excuse had no end, so its wait starts now. */
    private static void migrate(GroupTally group, long now) {
        group.availability = move(group.availability, Rule.AVAILABILITY, group.episodes);
        group.crashLoop = move(group.crashLoop, Rule.CRASH_LOOP, group.episodes);
        group.rose = Math.max(group.rose, requireNonNullElse(group.rising, group.rose));
        group.scaleUps.add(new ScaleUp(group.rose, 0));
        group.vacated.forEach((cause, count) -> group.vacancies.put(new Outage(cause, false, group.rose, now), count));
        int unexplained = group.desired - group.serving - Counts.total(group.outages) - Counts.total(group.vacated);
        Counts.add(group.vacancies, new Outage(null, false, group.rose, now), Math.max(0, unexplained));
        group.vacated.clear();
        group.isShort = group.serving < group.desired;
    }

    private static Instance migrated(JobState jobState, Instance instance) {
        GroupTally group = jobState.group(instance.group());
        InstanceBuilder next = instance.edit().crashes(null);
        if (jobState.job().type() == JobType.SERVICE) {
            next.wantedSince(group.rose).downSince(jobState.now());
        }
        List<Task> recent = jobState.recent(instance);
        if (instance.crashes() != null
                && !recent.isEmpty()
                && !jobState.job().type().runsToCompletion()) {
            Task crashed = Causes.culprit(jobState, instance, Reason.FAILURE);
            long version =
                    requireNonNullElse(crashed.specVersion(), jobState.job().specVersion());
            // One restart of several processes was stored as several crashes. An open episode keeps what it began with.
            Stream<Long> times = group.episodes.containsKey(Rule.CRASH_LOOP)
                    ? instance.crashes().stream()
                    : instance.crashes().stream().distinct();
            next.recentCrashes(times.map(time -> new Crash(time, crashed.id(), null, version))
                    .toList());
        }
        return CrashLoopRule.recount(jobState, next.build());
    }
}
