package dev.muster.scheduler.armada;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.JobHistory;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskBuilder;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies one event to a job's runs. The stream has no run ids, so each lease opens the next number and the events
 * after it belong to that run. A task's note is its pod's Kubernetes id.
 */
final class ArmadaRuns {
    /** Prefixes the note, so that a pod id cannot be mistaken for another format's note. */
    private static final String POD = "pod:";

    private final JobId job;
    private final ArmadaEvent event;
    private final Stamp stamp;
    private final JobHistory history;
    private int count;

    ArmadaRuns(JobId job, int count, ArmadaEvent event, Stamp stamp, JobHistory history) {
        this.job = job;
        this.count = count;
        this.event = event;
        this.stamp = stamp;
        this.history = history;
    }

    int count() {
        return count;
    }

    boolean hasOpen() {
        return open() != null;
    }

    /** Opens the next run. One that is still open must have ended in a gap of the stream. */
    void lease() {
        endOpen(TaskState.KILLED, UnaryOperator.identity());
        history.put(next().build());
    }

    /** Records a pod's progress, unless the event is a late one for a run that has ended. */
    void advance(TaskState state) {
        if (event.pod() != null && (endedWithThisPod(count) || endedWithThisPod(count - 1))) {
            return;
        }
        Task open = open();
        TaskBuilder run = located(open == null ? next() : open.edit().stamp(stamp));
        if (state == TaskState.RUNNING) {
            run.state(state).started(requireNonNullElse(run.started(), event.time()));
        }
        history.put(run.build());
    }

    /** Ends the open run. If the job has had none, its lease preceded the stream, so the run is created here. */
    void end(TaskState state, UnaryOperator<TaskBuilder> how) {
        if (count == 0) {
            history.put(how.apply(ended(next(), state)).build());
        } else {
            endOpen(state, how);
        }
    }

    /** Ends the open run, if there is one. */
    void endOpen(TaskState state, UnaryOperator<TaskBuilder> how) {
        Task open = open();
        if (open != null) {
            history.put(how.apply(ended(open.edit().stamp(stamp), state)).build());
        }
    }

    private TaskBuilder ended(TaskBuilder run, TaskState state) {
        return located(run).state(state).message(event.message()).ended(event.time());
    }

    private TaskBuilder located(TaskBuilder run) {
        if (event.node() != null) {
            run.node(event.node()).nodeName(event.node());
        }
        return event.pod() == null ? run : run.note(POD + event.pod());
    }

    private TaskBuilder next() {
        Task before = run(count);
        // Runs are ordered by creation time, so keep it increasing even if Armada's clocks disagree.
        Instant created =
                before == null || before.created() == null || before.created().isBefore(event.time())
                        ? event.time()
                        : before.created().plusNanos(1);
        count++;
        return Task.of(job, id(count), stamp, TaskState.PENDING).instance(0).created(created);
    }

    private boolean endedWithThisPod(int number) {
        Task run = run(number);
        return run != null && run.state().ended() && (POD + event.pod()).equals(run.note());
    }

    private @Nullable Task open() {
        Task latest = run(count);
        return latest == null || latest.deleted() || latest.state().ended() ? null : latest;
    }

    private @Nullable Task run(int number) {
        return number < 1 ? null : history.task(id(number));
    }

    private String id(int number) {
        return job.job() + "-" + number;
    }
}
