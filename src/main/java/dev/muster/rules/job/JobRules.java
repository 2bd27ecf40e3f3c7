package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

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
import dev.muster.state.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
        boolean isShort = group.serving < desired;
        boolean complete = !isShort && desired + group.paused > 0;
        if (complete || (!group.isShort && group.shortSince > 0)) {
            group.shortSince = context.now();
        }
        group.isShort = isShort;
        group.desired = desired;

        long due = RuleContext.NEVER;
        if (watched && job.type() == JobType.SERVICE) {
            due = new Availability(jobState, name).judge();
        } else {
            group.availability = ViolationLifecycle.end(group.availability, context);
            group.vacancies.clear();
        }
        if (watched && !job.type().runsToCompletion()) {
            due = Math.min(due, CrashLoops.judge(jobState, name));
        } else {
            group.crashLoop = ViolationLifecycle.end(group.crashLoop, context);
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
        int notStarted = jobState.groupNames().stream()
                .mapToInt(name -> jobState.group(name).notStarted)
                .sum();
        return lifecycle.judge(
                tally.pending, waiting + notStarted > 0 && !jobState.dead(), () -> waitingWork(waiting), context);
    }

    private Finding waitingWork(int withoutNode) {
        List<Task> notStarted = newestTasks(instance -> instance.share().notStarted());
        List<String> nodes = SummaryText.nodes(notStarted);
        List<String> clauses = new ArrayList<>();
        if (withoutNode > 0) {
            clauses.add(SummaryText.count(withoutNode, "task") + " without a node");
        }
        if (!notStarted.isEmpty()) {
            clauses.add(SummaryText.count(notStarted.size(), "task") + " that never started" + SummaryText.on(nodes));
        }
        long since = tally.pending == null ? context.now() : tally.pending.since();
        return Finding.of("Batch job %s has %s after %s%s."
                        .formatted(
                                SummaryText.job(job),
                                String.join(" and ", clauses),
                                SummaryText.duration(context.now() - since),
                                job.queue() == null ? "" : " in queue " + job.queue()))
                .nodes(nodes.isEmpty() ? null : SummaryText.listed(nodes))
                .build();
    }

    private List<Task> newestTasks(Predicate<Instance> wanted) {
        return jobState.groupNames().stream()
                .flatMap(name -> jobState.instances(name).stream())
                .filter(instance -> instance.share().hasTask() && wanted.test(instance))
                .map(instance -> requireNonNull(jobState.newest(instance)).task())
                .toList();
    }

    private @Nullable Episode judgeBatchFailed() {
        return jobState.lifecycle(Rule.BATCH_FAILED, null)
                .judge(tally.batchFailed, JobStatistics.outcome(jobState) == Outcome.FAILED, this::failure, context);
    }

    private Finding failure() {
        List<Task> all = newestTasks(instance -> true);
        List<Task> unfinished =
                all.stream().filter(task -> task.state() != TaskState.SUCCEEDED).toList();
        Map<String, List<Task>> byFate =
                unfinished.stream().collect(Collectors.groupingBy(JobRules::fate, TreeMap::new, Collectors.toList()));
        StringJoiner detail = new StringJoiner("; ", ": ", "").setEmptyValue("");
        byFate.forEach((fate, tasks) -> detail.add("%d of %s %s%s%s"
                .formatted(
                        tasks.size(),
                        SummaryText.count(all.size(), "instance"),
                        fate,
                        SummaryText.on(SummaryText.nodes(tasks)),
                        SummaryText.exit(tasks))));
        return Finding.of("Batch job " + SummaryText.job(job) + " failed" + detail + ".")
                .nodes(SummaryText.listed(SummaryText.nodes(unfinished)))
                .build();
    }

    private static String fate(Task task) {
        if (!task.stoppedOnPurpose()) {
            return task.state().ended() ? "failed or got lost" : "did not finish";
        }
        return task.reason() == null ? "got killed" : "got killed for " + task.reason();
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
