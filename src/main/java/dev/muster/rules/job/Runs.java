package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.RunHistory;
import dev.muster.rules.job.row.RunRows;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's history: the {@code runs} stream, and the run counts of {@code job-stats}. */
final class Runs {
    /** Tasks that are removed in this order cause no search for the latest run until the last one. */
    static final Comparator<TaskRecord> OLDEST_FIRST = Comparator.comparing(Runs::run, RunHistory.ORDER);

    private Runs() {}

    /**
     * Emits a task's row if it has changed. The row emitter keeps no digests for {@code runs}, so duplicates are
     * dropped here.
     */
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
     * Handles a change of the {@code streams} setting. Enabling {@code runs} emits all runs again. Disabling it marks
     * the open ones unknown, since their ends will not be written.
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
                jobState.dirtyRows.putRun(rows(jobState).unknown(record));
            }
        }
    }

    private static void put(JobState jobState, RunRow row) {
        if (jobState.policy.writes(StreamName.RUNS)) {
            jobState.dirtyRows.putRun(row);
        }
    }

    private static RunRow current(JobState jobState, TaskRecord record) {
        Instant purged = jobState.tally.purgedTo;
        return record.gone() && purged != null && !record.task().state().ended()
                ? rows(jobState).closed(record, purged)
                : rows(jobState).of(record);
    }

    /** A deletion need not repeat the task's fields, so its run is closed as it was last known. */
    private static @Nullable RunRow deleted(JobState jobState, @Nullable TaskRecord before, Task deletion) {
        if (before == null || before.gone() || before.task().state().ended()) {
            return null;
        }
        return rows(jobState).closed(before, deletion.stamp().time());
    }

    /** Ends the row of a run that is still open when its job is forgotten. */
    static void close(JobState jobState, TaskRecord record) {
        put(jobState, rows(jobState).closed(record, Instant.ofEpochMilli(jobState.now())));
    }

    static @Nullable String parent(JobState jobState) {
        return jobState.job().parent() != null ? jobState.job().parent() : jobState.tally.formerParent;
    }

    private static RunRows rows(JobState jobState) {
        return new RunRows(jobState.job(), parent(jobState));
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
