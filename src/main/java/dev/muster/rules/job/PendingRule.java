package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.GroupStats;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The {@code pending} rule: batch work waits for a node, or has one and has never started. */
public final class PendingRule implements JobRule {
    @Override
    public Rule name() {
        return Rule.PENDING;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ofMinutes(10)).build();
    }

    @Override
    public boolean watches(JobState jobState) {
        return jobState.wantsTasks()
                && jobState.job().type() == JobType.BATCH
                && (jobState.job().queue() == null
                        || jobState.lifecycle(name(), null).settings().inQueues());
    }

    @Override
    public long judge(JobState jobState) {
        Job job = jobState.job();
        Collection<GroupStats> groups = JobStatistics.groups(jobState).values();
        int counted = JobStatistics.waiting(jobState, groups)
                + groups.stream()
                        .mapToInt(group -> requireNonNullElse(group.displaced(), 0))
                        .sum();
        // Work that waits for another try has a task, the failed one, and so is not among the unplaced.
        boolean retrying = job.status() == JobStatus.PENDING
                && JobStatistics.queued(jobState)
                && (jobState.inferred() || job.groups().stream().anyMatch(group -> group.count() > 0));
        int waiting = Math.max(counted, Counts.one(retrying));
        int notStarted = jobState.groupNames().stream()
                .mapToInt(name -> jobState.group(name).notStarted)
                .sum();
        return jobState.judge(name(), waiting + notStarted > 0 && !jobState.dead(), () -> finding(jobState, waiting));
    }

    private Finding finding(JobState jobState, int withoutNode) {
        Job job = jobState.job();
        List<Task> notStarted =
                jobState.newestTasks(instance -> instance.contribution().notStarted());
        List<String> nodes = SummaryText.nodes(notStarted);
        List<String> clauses = new ArrayList<>();
        if (withoutNode > 0) {
            List<Task> waiting = jobState.newestTasks(instance -> true).stream()
                    .filter(task -> !task.state().active() && task.state() != TaskState.SUCCEEDED)
                    .toList();
            clauses.add(SummaryText.count(withoutNode, "task") + " without a node"
                    + SummaryText.why(waiting, jobState.now()));
        }
        if (!notStarted.isEmpty()) {
            clauses.add(SummaryText.count(notStarted.size(), "task") + " that never started" + SummaryText.on(nodes)
                    + SummaryText.why(notStarted, jobState.now()));
        }
        Episode episode = jobState.tally.episodes.get(name());
        long since = episode == null ? jobState.now() : episode.since();
        return Finding.of("Batch job %s has waited%s since %s, with %s%s."
                        .formatted(
                                SummaryText.job(job),
                                job.queue() == null ? "" : " in queue " + job.queue(),
                                SummaryText.time(since),
                                String.join(" and ", clauses),
                                SummaryText.placementFailure(job, jobState.groupNames())))
                .nodes(nodes.isEmpty() ? null : SummaryText.listed(nodes))
                .build();
    }
}
