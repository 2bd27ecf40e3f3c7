package dev.muster.scheduler.armada;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.JobHistory;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskBuilder;
import dev.muster.state.cluster.TaskState;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Applies one event to a job.
 *
 * <p>A job is queued from its submission until a lease, and again after a run that may be retried. It ends with
 * {@code succeeded}, {@code cancelled} or a {@code failed} that is not retryable, and no event changes it after that.
 */
final class ArmadaJob {
    private static final List<Group> ONE_POD = List.of(new Group(Group.DEFAULT, 1, null, List.of()));

    private ArmadaJob() {}

    static void apply(JobId id, ArmadaEvent event, JobHistory history) {
        Job known = history.job();
        Progress progress = Progress.of(known);
        if (known != null && isOver(known, event, progress)) {
            return;
        }
        // Events apply in stream order, but their authors' clocks can disagree, so the stamp is kept monotonic.
        Stamp stamp = new Stamp(0, event.time());
        if (known != null && !stamp.replaces(known.stamp())) {
            stamp = known.stamp();
        }
        JobBuilder job = known == null || known.deleted()
                ? firstSeen(id, event, stamp)
                : known.edit().stamp(stamp);
        ArmadaRuns runs = new ArmadaRuns(id, progress.runs(), event, stamp, history);
        if (known == null || known.deleted()) {
            // Store the job before its first run, which would otherwise count as a task of an unknown service.
            history.put(job.build());
        }
        Outcome outcome = change(job, runs, event);
        if (outcome == null) {
            boolean queued = !runs.hasOpen() && event.kind() != ArmadaEvent.Kind.PREEMPTED;
            job.status(queued ? JobStatus.PENDING : JobStatus.RUNNING).queued(queued);
        } else if (event.time().isAfter(history.horizon())) {
            job.status(JobStatus.DEAD).queued(false).outcome(outcome).ended(event.time());
        } else {
            // It ended before the retention cutoff: a stream replayed from its start must not count it again.
            job.deleted(true);
        }
        history.put(job.note(new Progress(event.id(), runs.count()).note()).build());
    }

    private static boolean isOver(Job known, ArmadaEvent event, Progress progress) {
        if (known.deleted()) {
            // Only apply() writes a deletion with a note, for a job that ended before the retention cutoff.
            return known.note() != null || !event.time().isAfter(known.stamp().time());
        }
        return known.outcome() != null || event.id().compareTo(progress.event()) <= 0;
    }

    private static JobBuilder firstSeen(JobId id, ArmadaEvent event, Stamp stamp) {
        boolean submitted = event.kind() == ArmadaEvent.Kind.SUBMITTED;
        Long priority = submitted ? event.priority() : null;
        return Job.of(id, stamp)
                .type(JobType.BATCH)
                .status(JobStatus.PENDING)
                .queued(true)
                .groups(ONE_POD)
                .queue(id.namespace())
                .parent(event.jobSet())
                .priority(priority)
                .requestedPriority(priority)
                .created(event.time());
    }

    /** Gives the job's outcome if the event ends it. */
    private static @Nullable Outcome change(JobBuilder job, ArmadaRuns runs, ArmadaEvent event) {
        switch (event.kind()) {
            case SUBMITTED, QUEUED -> {}
            case LEASED -> runs.lease();
            case PENDING -> runs.advance(TaskState.PENDING);
            case RUNNING -> runs.advance(TaskState.RUNNING);
            case LEASE_RETURNED ->
                runs.end(TaskState.FAILED, run -> run.returned(true).attempted(event.attempted()));
            case LEASE_EXPIRED -> runs.end(TaskState.LOST, run -> run.attempted(true));
            case PREEMPTED ->
                runs.end(TaskState.KILLED, run -> run.reason(Reason.PREEMPTION).attempted(true));
            case CANCELLING -> job.cancelRequested(true);
            case REPRIORITIZING -> job.requestedPriority(event.priority());
            case REPRIORITIZED -> {
                boolean requestPending = !Objects.equals(job.requestedPriority(), job.priority());
                job.priority(event.priority());
                if (!requestPending) {
                    job.requestedPriority(event.priority());
                }
            }
            case SUCCEEDED -> {
                runs.end(TaskState.SUCCEEDED, UnaryOperator.identity());
                return Outcome.SUCCEEDED;
            }
            case CANCELLED -> {
                runs.endOpen(TaskState.KILLED, run -> run.reason(Reason.REQUEST));
                return Outcome.CANCELLED;
            }
            case FAILED -> {
                Outcome outcome = fail(runs, event, requireNonNull(event.failure()));
                if (runs.count() == 0 && event.message() != null) {
                    job.placementFailures(List.of(new PlacementFailure(Group.DEFAULT, null, event.message())));
                }
                return outcome;
            }
        }
        return null;
    }

    private static @Nullable Outcome fail(ArmadaRuns runs, ArmadaEvent event, ArmadaEvent.Failure failure) {
        UnaryOperator<TaskBuilder> how = run -> run.attempted(true)
                .reason(failure.reason())
                .exitCode(failure.exitCode())
                .oomKilled(failure.oomKilled());
        if (failure.retryable() || event.pod() != null || event.node() != null) {
            runs.end(TaskState.FAILED, how);
        } else {
            // A job can be rejected before it has a run.
            runs.endOpen(TaskState.FAILED, how);
        }
        return failure.retryable() ? null : Outcome.FAILED;
    }

    /**
     * How far a job's events have been applied. It is kept in the job's note as {@code EVENT/RUNS}, so that text is a
     * stored format.
     *
     * @param runs how many runs have been numbered; older ones may have expired
     */
    private record Progress(EventId event, int runs) {
        private static final Progress NONE = new Progress(new EventId(-1, 0, 0), 0);
        private static final Pattern NOTE = Pattern.compile("([\\d:]+)/(\\d{1,9})");

        /** A job that another format wrote has no note, or one of that format. */
        static Progress of(@Nullable Job job) {
            Matcher note = NOTE.matcher(job == null ? "" : requireNonNullElse(job.note(), ""));
            return note.matches()
                    ? EventId.parse(note.group(1))
                            .map(event -> new Progress(event, Integer.parseInt(note.group(2))))
                            .orElse(NONE)
                    : NONE;
        }

        String note() {
            return event + "/" + runs;
        }
    }
}
