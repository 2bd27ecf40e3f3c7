package dev.muster.scheduler.nomad;

import dev.muster.scheduler.nomad.Processes.FailureReason;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskBuilder;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.JobNote;
import dev.muster.state.nomad.TaskNote;
import dev.muster.state.nomad.TaskNoteBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a report of an allocation into a task. What Nomad leaves out is derived from the job and earlier reports. */
record AllocationStep(
        JobChanges changes,
        CheckStep checks,
        @Nullable Job job,
        JobNote jobNote,
        Instant now,
        Set<String> drainingNodes) {
    /** Allows for a node's clock, and for the time that a verdict takes to reach the servers. */
    private static final Duration VERDICT_SLACK = Duration.ofMinutes(1);

    /** {@code predecessor} is the allocation of a listing that names this one as its replacement. */
    Task next(Allocation report, @Nullable Task before, @Nullable String predecessor) {
        Allocation allocation = before != null && before.state() == TaskState.LOST ? report.afterLoss() : report;
        TaskNote earlier = TaskNote.of(before);
        TaskNote note = nextNote(allocation, before, earlier);
        Processes processes = allocation.processes();
        TaskState state = allocation.state();
        Health health = health(allocation, note);
        Long specVersion = specVersion(allocation, before, earlier);
        boolean abandoned = note.retry() != null && Rescheduling.of(job).abandons(note, specVersion);
        TaskBuilder task = Task.of(changes.id(), allocation.id(), new Stamp(allocation.version(), now), state)
                .group(allocation.group())
                .instance(job != null && job.type().perNode() ? null : allocation.instance())
                .node(allocation.node())
                .nodeName(allocation.nodeName())
                .previous(previous(allocation, before, predecessor))
                .specVersion(specVersion)
                .stopWanted(allocation.stopWanted())
                .retired(undefined(job) && state == TaskState.SUCCEEDED && Objects.equals(processes.exitCode(), 0))
                .health(health)
                .reason(StopReasons.shown(allocation, note))
                .paused(processes.paused())
                .standby(standby(allocation, before))
                .notStarted(!processes.allStarted() && processes.started() == null && !processes.mainUp())
                .restarts(processes.totalRestarts())
                .processRestarts(processes.restarts().isEmpty() ? null : processes.restarts())
                .failedProcess(processes.failed())
                .message(RestartTriggers.explain(note.trigger(), message(allocation, health)))
                .nextTry(abandoned ? null : nextTry(allocation))
                .abandoned(abandoned)
                .killTimeoutMillis(killTimeoutMillis(allocation, before))
                .exitCode(processes.exitCode())
                .oomKilled(processes.oomKilled())
                .created(allocation.created())
                .started(started(allocation, before, earlier))
                .ended(ended(allocation, before))
                .changed(changed(allocation, before))
                .attempted(state == TaskState.FAILED || state == TaskState.LOST)
                .devices(allocation.devices())
                .resources(allocation.resources())
                .baseline(before == null ? changes.listed() : before.baseline())
                .nomadNote(note);
        if (processes.exitCode() == null && before != null) {
            // Nomad keeps only a task's last ten events, so keep an exit code that has dropped out of them.
            task.exitCode(before.exitCode()).oomKilled(before.oomKilled());
        }
        return task.build();
    }

    /** Whether the job's definition was never seen, so that work which ends well may be a batch job's, and done. */
    static boolean undefined(@Nullable Job job) {
        return job == null || job.status() == null;
    }

    private static @Nullable String previous(
            Allocation allocation, @Nullable Task before, @Nullable String predecessor) {
        if (before != null && before.previous() != null) {
            return before.previous();
        }
        return predecessor != null ? predecessor : allocation.previous();
    }

    /** A process that the job no longer defines keeps the timeout that the task had. */
    private long killTimeoutMillis(Allocation allocation, @Nullable Task before) {
        Map<String, Long> timeouts = jobNote.group(allocation.group()).killTimeoutMillis();
        long longest = 0;
        for (String process : allocation.processes().running()) {
            longest =
                    Math.max(longest, timeouts.getOrDefault(process, before == null ? 0 : before.killTimeoutMillis()));
        }
        return longest;
    }

    private TaskNote nextNote(Allocation allocation, @Nullable Task before, TaskNote earlier) {
        // The deployment changes only with the evaluation. In between, ignore the one inferred from a listing.
        boolean planned = before == null || !Objects.equals(allocation.evaluation(), earlier.evaluation());
        Deployment deployment = planned ? Deployments.of(jobNote, allocation) : null;
        boolean deployed = (earlier.deployed() || deployment != null || allocation.deployment() != null)
                && !jobNote.unjudgedGroups().contains(allocation.group());
        boolean running = allocation.state() == TaskState.RUNNING;
        // An allocation older than its deployment was updated in place: its health is reset but it still serves.
        boolean inherited = before == null && deployment != null && allocation.createIndex() < deployment.createIndex();
        boolean serving =
                running && allocation.processes().mainUp() && (deployed ? inherited : !verdictComing(allocation));
        boolean verdictVoid = verdictVoid(allocation, earlier);
        // An in-place update resets the health verdict, so without one the earlier result is carried over.
        // A void verdict proves nothing until the main tasks are up.
        boolean up = earlier.proven() || allocation.processes().mainUp();
        boolean proven = allocation.healthy() == null
                ? earlier.proven() || serving
                : allocation.healthy() || (verdictVoid && up);
        TaskNote note = TaskNoteBuilder.builder(earlier)
                .evaluation(allocation.evaluation())
                .count(count(allocation, earlier))
                .deployed(deployed)
                .proven(proven)
                .ran(earlier.ran() || running)
                .verdictVoid(verdictVoid)
                .trigger(RestartTriggers.next(allocation, before))
                .retry(Rescheduling.retry(allocation, jobNote, earlier))
                .migration(earlier.migration() != null ? earlier.migration() : migration(allocation))
                .build();
        boolean decided =
                note.stop() != null || (before != null && before.state().ended());
        return decided
                ? note
                : TaskNoteBuilder.builder(note)
                        .stop(StopReasons.decide(allocation, note, job))
                        .build();
    }

    /**
     * Whether the only word on its checks will be the verdict that Nomad gives outside a deployment. One that is past
     * its deadline is not coming: a listing hides that a deployment placed it, which may leave its health to a person.
     */
    private boolean verdictComing(Allocation allocation) {
        long deadline = jobNote.group(allocation.group()).verdictDeadlineMillis();
        Instant started = allocation.processes().started();
        return deadline > 0
                && allocation.deployment() == null
                && jobNote.checkedGroups().contains(allocation.group())
                && !checks.polls(allocation.id())
                && (started == null || now.isBefore(started.plusMillis(deadline).plus(VERDICT_SLACK)));
    }

    /** Whether an "unhealthy" verdict predates the main tasks' start. Nomad never revises it, so it is ignored. */
    private static boolean verdictVoid(Allocation allocation, TaskNote earlier) {
        if (!Boolean.FALSE.equals(allocation.healthy())) {
            return false;
        }
        Processes processes = allocation.processes();
        Instant judged = allocation.judged();
        Instant started = processes.allFirstStarted();
        return earlier.verdictVoid()
                || !processes.allStarted()
                || (judged != null && started != null && judged.isBefore(started));
    }

    /** A revert can drop the canary tags from the job, but not from a canary that already runs. */
    private boolean standby(Allocation allocation, @Nullable Task before) {
        return allocation.canary()
                && ((before != null && before.standby())
                        || jobNote.taggedCanaryGroups().contains(allocation.group()));
    }

    private @Nullable Integer count(Allocation allocation, TaskNote earlier) {
        Group group = job == null ? null : job.group(allocation.group());
        boolean placedAnew = !Objects.equals(allocation.evaluation(), earlier.evaluation());
        return group != null && placedAnew && !allocation.stopWanted()
                ? Integer.valueOf(group.count())
                : earlier.count();
    }

    /** Drains and manual stops both set Migrate. The cause is recorded at once, as the drain may end first. */
    private @Nullable Reason migration(Allocation allocation) {
        if (!allocation.migrate()) {
            return null;
        }
        if (allocation.node() != null && drainingNodes.contains(allocation.node())) {
            return Reason.MAINTENANCE;
        }
        return changes.listed() && allocation.stopWanted() ? null : Reason.REQUEST;
    }

    /**
     * The job version it runs, which the stream omits: at first its deployment's (during a canary, replacements run the
     * old version), and the job's current one after an in-place update, which keeps the old deployment.
     */
    private @Nullable Long specVersion(Allocation allocation, @Nullable Task before, TaskNote earlier) {
        if (allocation.jobVersion() != null) {
            return allocation.jobVersion();
        }
        Long current = job == null ? null : job.specVersion();
        if (before == null || before.specVersion() == null) {
            Deployment deployment = Deployments.of(jobNote, allocation);
            return deployment == null ? current : Long.valueOf(deployment.jobVersion());
        }
        return Objects.equals(allocation.evaluation(), earlier.evaluation()) ? before.specVersion() : current;
    }

    private Health health(Allocation allocation, TaskNote note) {
        if (!allocation.processes().mainUp()) {
            return Health.MAIN_DOWN;
        }
        if (allocation.healthy() != null && !note.verdictVoid()) {
            return allocation.healthy() ? Health.HEALTHY : Health.UNHEALTHY;
        }
        return !note.proven() && (note.deployed() || verdictComing(allocation)) ? Health.AWAITED : Health.UNCHECKED;
    }

    /** The failure message. After a recovery it is kept only while the allocation runs and is not yet healthy. */
    private static @Nullable String message(Allocation allocation, Health health) {
        FailureReason failure = allocation.processes().failureReason();
        boolean unproven =
                allocation.state() == TaskState.RUNNING && health != Health.HEALTHY && health != Health.UNCHECKED;
        return failure == null || (failure.recovered() && !unproven) ? null : failure.message();
    }

    private @Nullable Instant nextTry(Allocation allocation) {
        if (allocation.state().ended()) {
            return allocation.followUp() == null ? null : Evaluations.waitUntil(jobNote, allocation.followUp());
        }
        FailureReason failure = allocation.processes().failureReason();
        return failure == null || allocation.stopWanted() ? null : failure.nextTry();
    }

    /** Null for a start seen live, which the job stage stamps with the clock; otherwise Nomad's own time. */
    private @Nullable Instant started(Allocation allocation, @Nullable Task before, TaskNote earlier) {
        if (before != null && (earlier.ran() || before.started() != null)) {
            return before.started();
        }
        TaskState state = allocation.state();
        boolean observedLive = before != null && !changes.listed() && state == TaskState.RUNNING;
        return observedLive ? null : notAfterNow(allocation.processes().started());
    }

    private @Nullable Instant ended(Allocation allocation, @Nullable Task before) {
        if (before != null && before.state().ended() && allocation.state().ended()) {
            return before.ended();
        }
        return before != null && !changes.listed() ? null : notAfterNow(allocation.ended());
    }

    private @Nullable Instant changed(Allocation allocation, @Nullable Task before) {
        if (before == null) {
            return null;
        }
        if (before.state() == allocation.state()
                && before.restarts() == allocation.processes().totalRestarts()) {
            return before.changed();
        }
        return changes.listed() || changes.late() ? notAfterNow(allocation.modified()) : null;
    }

    private @Nullable Instant notAfterNow(@Nullable Instant time) {
        return time != null && time.isAfter(now) ? now : time;
    }
}
