package dev.muster.rules.job.violation;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.GroupStats;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.JobFigures;
import dev.muster.rules.job.view.JobView;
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
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code pending} rule: batch work waits for a node, or has one and has never started. */
public final class PendingRule extends JobRule {
    public PendingRule() {
        super(Rule.PENDING, RuleSettings.waiting(Duration.ofMinutes(10)));
    }

    @Override
    public boolean watches(JobView view) {
        return view.wantsTasks()
                && view.job().type() == JobType.BATCH
                && (view.job().queue() == null || view.settings(name(), null).inQueues());
    }

    @Override
    public Verdict judge(JobView view) {
        Job job = view.job();
        JobFigures figures = view.figures();
        int counted = figures.waiting() + sum(figures, GroupStats::displaced);
        // A job that waits for a retry still has its failed task, so the unplaced count misses it.
        boolean retrying = job.status() == JobStatus.PENDING
                && figures.queued()
                && (job.groups().isEmpty() || job.groups().stream().anyMatch(group -> group.count() > 0));
        int waiting = Math.max(counted, Counts.one(retrying));
        return Verdict.of(
                waiting + sum(figures, GroupStats::notStarted) > 0 && !view.dead(), () -> finding(view, waiting));
    }

    private static int sum(JobFigures figures, Function<GroupStats, @Nullable Integer> count) {
        int sum = 0;
        for (GroupStats group : figures.groups().values()) {
            sum += requireNonNullElse(count.apply(group), 0);
        }
        return sum;
    }

    private Finding finding(JobView view, int withoutNode) {
        Job job = view.job();
        List<Task> notStarted =
                view.newestTasks(instance -> instance.contribution().notStarted());
        List<String> nodes = SummaryText.nodes(notStarted);
        List<String> clauses = new ArrayList<>();
        if (withoutNode > 0) {
            List<Task> waiting = view.newestTasks(instance -> true).stream()
                    .filter(task -> !task.state().active() && task.state() != TaskState.SUCCEEDED)
                    .toList();
            clauses.add(
                    SummaryText.count(withoutNode, "task") + " without a node" + SummaryText.why(waiting, view.now()));
        }
        if (!notStarted.isEmpty()) {
            clauses.add(SummaryText.count(notStarted.size(), "task") + " that never started" + SummaryText.on(nodes)
                    + SummaryText.why(notStarted, view.now()));
        }
        Episode episode = view.episode(name());
        long since = episode == null ? view.now() : episode.since();
        return Finding.of("Batch job %s has waited%s since %s, with %s%s%s."
                        .formatted(
                                SummaryText.job(job),
                                job.queue() == null ? "" : " in queue " + job.queue(),
                                SummaryText.time(since),
                                String.join(" and ", clauses),
                                SummaryText.placementFailure(job, view.groupNames()),
                                SummaryText.seeTask(notStarted, view.now())))
                .nodes(nodes.isEmpty() ? null : SummaryText.listed(nodes))
                .build();
    }
}
