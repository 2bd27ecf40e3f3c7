package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.RunRow;
import dev.muster.log.row.RunRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.RunHistory;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's history: the {@code runs} stream, and the run counts of {@code job-stats}. */
final class Runs {
    /** Tasks that are removed in this order cause no search for the latest run until the last one. */
    static final Comparator<TaskRecord> OLDEST_FIRST = Comparator.comparing(Runs::run, RunHistory.ORDER);

    private Runs() {}

    /** Writes a task's row if it has changed. Nothing downstream remembers these rows, so they are compared here. */
    static void write(JobState jobState, @Nullable TaskRecord before, TaskRecord after) {
        if (!jobState.policy.writes(StreamName.RUNS)) {
            return;
        }
        RunRow row = after.task().deleted() ? deleted(jobState, before, after.task()) : current(jobState, after);
        boolean comparable = before != null && !before.task().deleted();
        if (row != null && !(comparable && row.equals(current(jobState, requireNonNull(before))))) {
            put(jobState, row);
        }
    }

    /** Writes the row of every task again, after a change of the job that shows in them. */
    static void rewrite(JobState jobState) {
        for (TaskRecord record : jobState.tasks()) {
            write(jobState, null, record);
        }
    }

    /**
     * Writes all runs again when their stream is back. When it has been left out, the open ones become unknown, since
     * they may end and be forgotten meanwhile.
     */
    static void followSettings(JobState jobState) {
        boolean recorded = jobState.policy.writes(StreamName.RUNS);
        if (jobState.tally.unrecorded != recorded) {
            return;
        }
        jobState.tally.unrecorded = !recorded;
        if (recorded) {
            rewrite(jobState);
            return;
        }
        for (TaskRecord record : jobState.tasks()) {
            if (!record.task().state().ended()) {
                RunRow row = row(jobState, record)
                        .state(TaskState.UNKNOWN)
                        .serving(false)
                        .nextTry(null)
                        .build();
                jobState.dirtyRows.runs.put(row.task(), row);
            }
        }
    }

    static void put(JobState jobState, RunRow row) {
        if (jobState.policy.writes(StreamName.RUNS)) {
            jobState.dirtyRows.runs.put(row.task(), row);
        }
    }

    private static RunRow current(JobState jobState, TaskRecord record) {
        Instant purged = jobState.tally.purgedTo;
        return record.gone() && purged != null && !record.task().state().ended()
                ? closed(jobState, record, purged)
                : row(jobState, record).build();
    }

    /** A deletion need not repeat the task's fields, so its run is closed as it was last known. */
    private static @Nullable RunRow deleted(JobState jobState, @Nullable TaskRecord before, Task deletion) {
        if (before == null || before.gone() || before.task().state().ended()) {
            return null;
        }
        return closed(jobState, before, deletion.stamp().time());
    }

    /** The row of a run that was still open when it, or its job, was removed. */
    static RunRow closed(JobState jobState, TaskRecord record, Instant ended) {
        return row(jobState, record)
                .state(TaskState.KILLED)
                .serving(false)
                .reason(Reason.REQUEST)
                .nextTry(null)
                .ended(ended)
                .build();
    }

    static @Nullable String parent(JobState jobState) {
        return jobState.job().parent() != null ? jobState.job().parent() : jobState.tally.formerParent;
    }

    private static RunRowBuilder row(JobState jobState, TaskRecord record) {
        Task task = record.task();
        Check blocking = task.blockingCheck();
        return RunRowBuilder.builder()
                .namespace(jobState.id.namespace())
                .job(jobState.id.job())
                .parent(parent(jobState))
                .task(task.id())
                .group(task.group())
                .instance(task.instance())
                .node(task.node())
                .nodeName(task.nodeName())
                .specVersion(
                        requireNonNullElse(task.specVersion(), jobState.job().specVersion()))
                .state(task.state())
                .serving(InstanceAvailability.serving(task))
                .reason(Causes.reason(task))
                .message(blocking == null ? task.message() : SummaryText.failing(List.of(blocking.name())))
                .nextTry(task.nextTry())
                .restarts(task.restarts())
                .exitCode(task.exitCode())
                .oomKilled(task.oomKilled())
                .created(record.created())
                .started(record.started())
                .ended(record.ended())
                .returned(task.returned())
                .attempted(task.attempted());
    }

    static void count(JobState jobState, @Nullable TaskRecord before, @Nullable TaskRecord after) {
        // Only batch work shows its latest run, and only there is it worth a search.
        jobState.tally.runs = RunHistory.change(
                jobState.tally.runs,
                before == null ? null : run(before),
                after == null ? null : run(after),
                () -> jobState.job().type().runsToCompletion()
                        ? jobState.tasks().stream().map(Runs::run)
                        : Stream.empty());
    }

    private static RunHistory.Run run(TaskRecord record) {
        Task task = record.task();
        return new RunHistory.Run(record.mark(), task.stamp().time(), task.returned(), task.attempted());
    }
}
