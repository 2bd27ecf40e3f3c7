package dev.muster.rules.job;

import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Counts;
import dev.muster.rules.PlacementFacts;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.TaskCounts;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import dev.muster.state.job.RunTally;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.ParentEventBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a job's current rows, and passes on what the later stages need for theirs. */
final class JobRows {
    private JobRows() {}

    /** Ends a change: passes it on, and marks the rows that it may have altered. */
    static void note(JobState jobState) {
        noteNodes(jobState);
        jobState.dirtyRows.stats = true;
        tellParent(jobState);
    }

    static void noteNodes(JobState jobState) {
        jobState.touched.forEach((node, presence) -> {
            jobState.tables.presences().set(node, presence.isEmpty() ? null : presence);
            if (jobState.tally.covered) {
                jobState.context.send(SystemJobEventBuilder.builder()
                        .clock(jobState.now())
                        .job(jobState.id)
                        .kind(SystemJobEvent.Kind.PRESENCE)
                        .lastRemoval(jobState.context.lastRemoval(StreamName.CLIENT_STATUS))
                        .nodeId(node)
                        .presence(presence)
                        .build());
            } else {
                jobState.dirtyRows.nodes.add(node);
            }
        });
        jobState.touched.clear();
    }

    /** Writes the marked rows. */
    static void write(JobState jobState) {
        jobState.dirtyRows.runs.values().forEach(jobState.context::put);
        jobState.dirtyRows.runs.clear();
        writeNodes(jobState);
        if (jobState.dirtyRows.stats && !jobState.exists()) {
            jobState.context.remove(StreamName.JOB_STATS, List.of(jobState.id.namespace(), jobState.id.job()));
        } else if (jobState.dirtyRows.stats && jobState.policy.writes(StreamName.JOB_STATS)) {
            jobState.context.put(stats(jobState));
        }
        jobState.dirtyRows.stats = false;
    }

    static void writeNodes(JobState jobState) {
        for (String node : jobState.dirtyRows.nodes) {
            ServiceStatus.write(
                    jobState.id, node, jobState.tables.presences().get(node), jobState.policy, jobState.context);
        }
        jobState.dirtyRows.nodes.clear();
    }

    private static JobStatsRow stats(JobState jobState) {
        Job job = jobState.job();
        Map<String, GroupStats> groups = JobStatistics.groups(jobState);
        Map<String, Integer> byState = new TreeMap<>();
        for (TaskState state : TaskState.values()) {
            byState.put(state.toString(), Counts.of(jobState.tally.states, state));
        }
        TaskCounts counts = TaskCounts.of(jobState.tally.states);
        JobStatsRowBuilder row = JobStatsRowBuilder.builder()
                .namespace(jobState.id.namespace())
                .job(jobState.id.job())
                .name(job.name())
                .type(job.type())
                .parent(job.parent())
                .specVersion(job.specVersion())
                .stopped(job.stopped())
                .pending(JobStatistics.waiting(jobState, groups.values()))
                .active(counts.active())
                .finished(counts.finished())
                .failed(counts.failed())
                .byState(byState)
                .groups(groups)
                .needs(PlacementFacts.of(job))
                .updateStatus(job.updateStatus())
                .updateFailed(RolloutRule.failed(jobState))
                .awaitingPulse(TaskCounts.awaitingPulse(job.updateStatus()));
        if (job.type().runsToCompletion()) {
            RunTally runs = jobState.tally.runs;
            Outcome outcome = JobStatistics.outcome(jobState);
            row.queue(job.queue())
                    .priority(job.priority())
                    .requestedPriority(job.requestedPriority() != null ? job.requestedPriority() : job.priority())
                    .created(job.created())
                    .queued(JobStatistics.queued(jobState))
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

    private static void tellParent(JobState jobState) {
        Child before = jobState.tally.child;
        Child after = child(jobState);
        if (Objects.equals(before, after)) {
            return;
        }
        if (before != null && (after == null || !after.parent().equals(before.parent()))) {
            send(jobState, before.parent(), null);
        }
        if (after != null) {
            send(jobState, after.parent(), after);
        }
        jobState.tally.child = after;
    }

    private static @Nullable Child child(JobState jobState) {
        Job job = jobState.job();
        if (job.parent() == null || !jobState.exists()) {
            return null;
        }
        Outcome outcome = JobStatistics.outcome(jobState);
        return new Child(
                job.parent(),
                jobState.tally.placed > 0,
                job.created(),
                outcome,
                outcome == null ? null : jobState.ended(),
                job.type() == JobType.BATCH,
                outcome == Outcome.FAILED ? failure(jobState) : null,
                job.meta());
    }

    /** Worked out once, since that takes a look at every instance. */
    private static String failure(JobState jobState) {
        Child told = jobState.tally.child;
        return told != null && told.failure() != null ? told.failure() : BatchFailedRule.howItFailed(jobState);
    }

    private static void send(JobState jobState, String parent, @Nullable Child child) {
        jobState.context.send(ParentEventBuilder.builder()
                .clock(jobState.now())
                .parent(new JobId(jobState.id.namespace(), parent))
                .childId(jobState.id.job())
                .child(child)
                .build());
    }
}
