package dev.muster.rules.job.row;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.rules.Counts;
import dev.muster.rules.PlacementFacts;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TaskCounts;
import dev.muster.rules.job.view.JobFigures;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.RunTally;
import java.util.Map;
import java.util.TreeMap;

/** Renders a job's row of {@code job-stats}. */
final class JobStatsRows {
    private JobStatsRows() {}

    static JobStatsRow of(JobView view) {
        Job job = view.job();
        JobFigures figures = view.figures();
        Rollout rollout = view.rollout();
        boolean failed = view.now() < rollout.failedUntil(view.policy().retention());
        // A start that Muster has inferred depends on the order of the updates, which a row must not.
        Rollout reported = requireNonNullElse(job.rollout(), Rollout.NONE);
        Map<String, Integer> byState = new TreeMap<>();
        for (TaskState state : TaskState.values()) {
            byState.put(state.toString(), Counts.of(figures.states(), state));
        }
        TaskCounts counts = TaskCounts.of(figures.states());
        JobStatsRowBuilder row = JobStatsRowBuilder.builder()
                .namespace(job.id().namespace())
                .job(job.id().job())
                .name(job.name())
                .type(job.type())
                .parent(job.parent())
                .specVersion(job.specVersion())
                .stopped(job.stopped())
                .pending(figures.waiting())
                .active(counts.active())
                .finished(counts.finished())
                .failed(counts.failed())
                .byState(byState)
                .groups(figures.groups())
                .needs(PlacementFacts.of(job))
                .settings(OwnSettings.of(view))
                .updateStatus(job.updateStatus())
                .updateStarted(reported.started())
                .awaitingPromotion(reported.awaitsPromotion() ? Boolean.TRUE : null)
                .updateFailed(failed ? rollout.failed() : null)
                .updateMessage(failed && rollout.message() != null ? SummaryText.cut(rollout.message()) : null)
                .awaitingPulse(TaskCounts.awaitingPulse(job.updateStatus()));
        if (job.type().runsToCompletion()) {
            RunTally runs = figures.runs();
            Outcome outcome = view.outcome();
            row.queue(job.queue())
                    .priority(job.priority())
                    .requestedPriority(job.requestedPriority() != null ? job.requestedPriority() : job.priority())
                    .created(job.created())
                    .queued(figures.queued())
                    .cancelRequested(job.cancelRequested())
                    .terminal(outcome != null)
                    .outcome(outcome)
                    .runCount(runs.runs())
                    .attempts(runs.attempts())
                    .returned(runs.returned())
                    .latestRun(runs.latest() == null ? null : runs.latest().id());
        }
        return row.build();
    }
}
