package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.output.row.RunRow;
import dev.muster.output.row.RunRowBuilder;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.RunHistory;
import dev.muster.state.Reason;
import dev.muster.state.Task;
import dev.muster.state.TaskRecord;
import dev.muster.state.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's history: the {@code runs} stream, and the run counts of {@code job-stats}. */
final class Runs {
    /** Tasks that are removed in this order cause no search for the latest run until the last one. */
    static final Comparator<TaskRecord> OLDEST_FIRST = Comparator.comparing(Runs::run, RunHistory.ORDER);

    private Runs() {}

    /** Writes a task's row if it has changed. Nothing downstream remembers these rows, so they are compared here. */
    static void write(JobState jobState, @Nullable TaskRecord before, TaskRecord after) {
        RunRow row = after.task().deleted() ? deleted(jobState, before, after.task()) : current(jobState, after);
        boolean comparable = before != null && !before.task().deleted();
        if (row != null && !(comparable && row.equals(current(jobState, requireNonNull(before))))) {
            put(jobState, row);
        }
    }

    static void put(JobState jobState, RunRow row) {
        jobState.dirtyRows.runs.put(row.task(), row);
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
                .ended(ended)
                .build();
    }

    private static RunRowBuilder row(JobState jobState, TaskRecord record) {
        Task task = record.task();
        return RunRowBuilder.builder()
                .namespace(jobState.id.namespace())
                .job(jobState.id.job())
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
