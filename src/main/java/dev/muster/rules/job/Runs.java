package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Counts;
import dev.muster.rules.Rankings;
import dev.muster.rules.job.row.RunRows;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.RunTally;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A job's history: the {@code runs} stream, and the run counts of {@code job-stats}. */
final class Runs {
    /** Tasks that are removed in this order cause no search for the latest run until the last one. */
    static final Comparator<TaskRecord> OLDEST_FIRST = Comparator.comparing(Rank::of, Rank.ORDER);

    /**
     * Orders runs by creation time. Armada breaks a tie by which it wrote last; the time of the newest report stands in
     * for that, so that the result does not depend on the order of arrival.
     */
    private record Rank(TimedId mark, Instant reported) {
        static final Comparator<Rank> ORDER = Comparator.comparing((Rank rank) -> rank.mark.time())
                .thenComparing(Rank::reported)
                .thenComparing(Rank::mark, Rankings.ORDER);

        static Rank of(TaskRecord record) {
            return new Rank(record.mark(), record.task().stamp().time());
        }
    }

    private Runs() {}

    /** Emits a task's row if it has changed. The row emitter does not deduplicate {@code runs}, so this does. */
    static void write(JobState jobState, @Nullable TaskRecord before, TaskRecord after) {
        if (!jobState.policy.writes(StreamName.RUNS)) {
            return;
        }
        RunRow row = after.task().deleted() ? deleted(jobState, before, after.task()) : current(jobState, after);
        boolean comparable = before != null && !before.task().deleted();
        if (row != null && !(comparable && row.equals(current(jobState, requireNonNull(before))))) {
            jobState.dirtyRows.putRun(row);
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
        if (jobState.policy.writes(StreamName.RUNS)) {
            jobState.dirtyRows.putRun(rows(jobState).closed(record, Instant.ofEpochMilli(jobState.now())));
        }
    }

    static @Nullable String parent(JobState jobState) {
        return jobState.job().parent() != null ? jobState.job().parent() : jobState.tally.formerParent;
    }

    private static RunRows rows(JobState jobState) {
        return new RunRows(jobState.job(), parent(jobState));
    }

    /** Updates the run counts, which are Armada's, after the addition, change or removal of a task. */
    static void count(JobState jobState, @Nullable TaskRecord before, @Nullable TaskRecord after) {
        RunTally runs = jobState.tally.runs;
        Rank latest = runs.latest() == null ? null : new Rank(runs.latest(), requireNonNull(runs.latestReported()));
        Rank changed = after == null ? null : Rank.of(after);
        if (changed != null && (latest == null || Rank.ORDER.compare(changed, latest) >= 0)) {
            latest = changed;
        } else if (before != null && before.mark().equals(runs.latest())) {
            // Only a batch job's row shows the latest run, so other jobs skip the scan of all tasks.
            List<TaskRecord> all = jobState.job().type().runsToCompletion() ? jobState.tasks() : List.of();
            latest = all.isEmpty() ? null : Rank.of(all.get(all.size() - 1));
        }
        jobState.tally.runs = new RunTally(
                runs.runs() + difference(before, after, task -> true),
                runs.attempts() + difference(before, after, Task::attempted),
                runs.returned() + difference(before, after, Task::returned),
                latest == null ? null : latest.mark(),
                latest == null ? null : latest.reported());
    }

    private static int difference(@Nullable TaskRecord before, @Nullable TaskRecord after, Predicate<Task> counts) {
        return Counts.one(after != null && counts.test(after.task()))
                - Counts.one(before != null && counts.test(before.task()));
    }
}
