package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.GroupTally;
import dev.muster.state.Instance;
import dev.muster.state.Job;
import dev.muster.state.JobStatus;
import dev.muster.state.JobTally;
import dev.muster.state.JobType;
import dev.muster.state.Outcome;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges the rules whose subject is a job or one of its groups. */
final class JobRules {
    private final JobState jobState;
    private final JobTally tally;
    private final Job job;
    private final RuleContext context;

    JobRules(JobState jobState) {
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.job = jobState.job();
        this.context = jobState.context;
    }

    /** Judges all of them, and gives the next time at which one could change by itself. */
    long judge() {
        boolean watched = jobState.exists() && !job.stopped() && !job.launcher();
        List<String> groups = watched ? jobState.groupNames() : List.of();

        long due = RuleContext.NEVER;
        for (String name : groups) {
            due = Math.min(due, judgeGroup(name, jobState.group(name), true));
        }
        if (tally.groups.size() > groups.size()) {
            Map<String, GroupTally> unwatched = new TreeMap<>(tally.groups);
            groups.forEach(unwatched::remove);
            unwatched.forEach((name, group) -> judgeGroup(name, group, false));
        }
        boolean batch = watched && job.type() == JobType.BATCH;
        tally.pending = batch ? judgePending() : ViolationLifecycle.end(tally.pending, context);
        tally.batchFailed =
                batch && job.parent() == null ? judgeBatchFailed() : ViolationLifecycle.end(tally.batchFailed, context);
        return Math.min(
                due, Math.min(ViolationLifecycle.due(tally.pending), ViolationLifecycle.due(tally.batchFailed)));
    }

    private long judgeGroup(String name, GroupTally group, boolean watched) {
        int desired = watched ? JobStatistics.desired(jobState, name) : 0;
        if (desired > group.desired) {
            group.rose = Math.max(group.rose, requireNonNullElse(group.rising, context.now()));
        }
        group.desired = desired;
        group.rising = null;
        long due = RuleContext.NEVER;
        if (watched && job.type() == JobType.SERVICE) {
            due = new Availability(jobState, name).judge();
        } else {
            group.availability = ViolationLifecycle.end(group.availability, context);
            group.vacated.clear();
        }
        if (watched && !job.type().runsToCompletion()) {
            due = Math.min(due, CrashLoops.judge(jobState, name));
        } else {
            group.crashLoop = ViolationLifecycle.end(group.crashLoop, context);
            group.loopBegan = null;
        }
        if (!watched && group.instances == 0) {
            tally.groups.remove(name);
        }
        return due;
    }

    private @Nullable Episode judgePending() {
        ViolationLifecycle lifecycle = jobState.lifecycle(Rule.PENDING, null);
        if (job.queue() != null && !lifecycle.settings().inQueues()) {
            return ViolationLifecycle.end(tally.pending, context);
        }
        int counted =
                JobStatistics.waiting(jobState, JobStatistics.groups(jobState).values());
        // Work that waits for another try has a task, the failed one, and so is not among the unplaced.
        boolean retrying = job.status() == JobStatus.PENDING
                && JobStatistics.queued(jobState)
                && (jobState.inferred() || job.groups().stream().anyMatch(group -> group.count() > 0));
        int waiting = Math.max(counted, Counts.one(retrying));
        long since = tally.pending == null ? context.now() : tally.pending.since();
        return lifecycle.judge(
                tally.pending,
                waiting > 0 && !jobState.dead(),
                () -> Finding.of("Batch job %s has %s without a node after %s%s."
                                .formatted(
                                        SummaryText.job(job),
                                        SummaryText.count(waiting, "task"),
                                        SummaryText.duration(context.now() - since),
                                        job.queue() == null ? "" : " in queue " + job.queue()))
                        .build(),
                context);
    }

    private @Nullable Episode judgeBatchFailed() {
        return jobState.lifecycle(Rule.BATCH_FAILED, null)
                .judge(tally.batchFailed, JobStatistics.outcome(jobState) == Outcome.FAILED, this::failure, context);
    }

    private Finding failure() {
        List<Instance> instances = jobState.groupNames().stream()
                .flatMap(name -> jobState.instances(name).stream())
                .toList();
        List<Task> failed = instances.stream()
                .filter(instance -> instance.share().outcome() == Outcome.FAILED)
                .map(instance -> requireNonNull(jobState.newest(instance)).task())
                .toList();
        List<String> nodes = SummaryText.nodes(failed);
        String detail = failed.isEmpty()
                ? ""
                : ": %d of %s failed or got lost%s%s"
                        .formatted(
                                failed.size(),
                                SummaryText.count(instances.size(), "instance"),
                                SummaryText.on(nodes),
                                SummaryText.exit(failed));
        return Finding.of("Batch job " + SummaryText.job(job) + " failed" + detail + ".")
                .nodes(SummaryText.listed(nodes))
                .build();
    }

    void restate() {
        for (GroupTally group : tally.groups.values()) {
            ViolationLifecycle.restate(group.availability, context);
            ViolationLifecycle.restate(group.crashLoop, context);
        }
        ViolationLifecycle.restate(tally.pending, context);
        ViolationLifecycle.restate(tally.batchFailed, context);
    }
}
