package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.model.RunRow;
import dev.muster.model.RunRowBuilder;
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
    static void write(JobBook book, @Nullable TaskRecord before, TaskRecord after) {
        RunRow row = after.task().deleted() ? deleted(book, before, after.task()) : current(book, after);
        boolean comparable = before != null && !before.task().deleted();
        if (row != null && !(comparable && row.equals(current(book, requireNonNull(before))))) {
            put(book, row);
        }
    }

    static void put(JobBook book, RunRow row) {
        book.unwritten.runs.put(row.task(), row);
    }

    private static RunRow current(JobBook book, TaskRecord record) {
        Instant purged = book.tally.purgedTo;
        return record.gone() && purged != null && !record.task().state().ended()
                ? closed(book, record, purged)
                : row(book, record).build();
    }

    /** A deletion need not repeat the task's fields, so its run is closed as it was last known. */
    private static @Nullable RunRow deleted(JobBook book, @Nullable TaskRecord before, Task deletion) {
        if (before == null || before.gone() || before.task().state().ended()) {
            return null;
        }
        return closed(book, before, deletion.stamp().time());
    }

    /** The row of a run that was still open when it, or its job, was removed. */
    static RunRow closed(JobBook book, TaskRecord record, Instant ended) {
        return row(book, record)
                .state(TaskState.KILLED)
                .serving(false)
                .reason(Reason.REQUEST)
                .ended(ended)
                .build();
    }

    private static RunRowBuilder row(JobBook book, TaskRecord record) {
        Task task = record.task();
        return RunRowBuilder.builder()
                .namespace(book.id.namespace())
                .job(book.id.job())
                .task(task.id())
                .group(task.group())
                .instance(task.instance())
                .node(task.node())
                .nodeName(task.nodeName())
                .specVersion(requireNonNullElse(task.specVersion(), book.job().specVersion()))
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

    static void count(JobBook book, @Nullable TaskRecord before, @Nullable TaskRecord after) {
        // Only batch work shows its latest run, and only there is it worth a search.
        book.tally.runs = RunHistory.change(
                book.tally.runs,
                before == null ? null : run(before),
                after == null ? null : run(after),
                () -> book.job().type().runsToCompletion()
                        ? book.tasks().stream().map(Runs::run)
                        : Stream.empty());
    }

    private static RunHistory.Run run(TaskRecord record) {
        Task task = record.task();
        return new RunHistory.Run(record.mark(), task.stamp().time(), task.returned(), task.attempted());
    }
}
