package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.Update;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.state.Due;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Allocation;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.job.TaskRecordBuilder;
import dev.muster.state.node.NodeEventBuilder;
import dev.muster.state.node.NodeTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies task records: picks the newest, keeps the counts over tasks, and writes the history. */
final class TaskRecords {
    private final JobState jobState;
    private final JobTally tally;
    private final Instances instances;

    TaskRecords(JobState jobState) {
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.instances = new Instances(jobState);
    }

    void put(Task report) {
        TaskRecord known = jobState.tables.tasks().get(report.id());
        boolean wins = known == null || report.stamp().replaces(known.task().stamp());
        if (known != null && wins && restamp(known, report)) {
            return;
        }
        Task task = wins
                ? ReadinessChecks.judge(jobState, known, report)
                : requireNonNull(known).task();
        Instant time = report.stamp().time();
        Instant started = report.started() != null || report.state() != TaskState.RUNNING ? report.started() : time;
        Instant ended = report.state().ended() ? requireNonNullElse(report.ended(), time) : null;
        if (known != null) {
            time = requireNonNull(earlier(time, known.firstSeen()));
            started = earlier(started, known.started());
            ended = earlier(ended, known.ended());
        }
        TaskRecordBuilder record = TaskRecordBuilder.builder()
                .task(task)
                .firstSeen(time)
                .started(started)
                .awaited(SlaSamples.awaited(known, task))
                .servingSince(
                        wins
                                ? Uptime.afterNewest(known, task, jobState.now())
                                : Uptime.afterOutdated(requireNonNull(known), report))
                .ended(task.state().ended() ? ended : null);
        TaskRecord after = store(known, record.gone(isGone(task)).build());
        jobState.journal.enterTask(report, known, after, wins);
    }

    /**
     * Takes only the stamp and notes of a newest report that says nothing new, as most in a listing do. Returns false for
     * any other. Judging it again could make a repetition matter, amid the other changes of its instant.
     */
    private boolean restamp(TaskRecord known, Task report) {
        Task task = known.task();
        if (known.gone()
                || report.state() != task.state()
                || isGone(report)
                || report.stamp().time().isBefore(task.stamp().time())) {
            return false;
        }
        Task restamped = task.edit()
                .stamp(report.stamp())
                .note(report.note())
                .nomadNote(report.nomadNote())
                .build();
        Checks checks = report.checks();
        // The rules decide whether readiness counts, and a journal's line spells out what earlier reports have shown.
        Task said = report.edit()
                .checks(
                        checks == null || task.checks() == null
                                ? checks
                                : checks.withReadiness(task.checks().readinessCounts()))
                .created(known.created().equals(report.created()) ? task.created() : report.created())
                .millisToServe(task.millisToServe())
                .build();
        if (!said.equals(restamped)) {
            return false;
        }
        boolean deferred = known.stampDeferred() || !task.stamp().equals(report.stamp());
        TaskRecord after = TaskRecordBuilder.builder(known)
                .task(restamped)
                .stampDeferred(deferred)
                .build();
        jobState.tables.tasks().set(task.id(), after);
        // The stamp breaks a tie for the latest run.
        Runs.count(jobState, known, after);
        return true;
    }

    /** Replaces a stored task with a locally modified copy that has the same stamp. */
    void amend(Task task) {
        TaskRecord known = jobState.task(task.id());
        store(
                known,
                TaskRecordBuilder.builder(known)
                        .task(task)
                        .awaited(SlaSamples.awaited(known, task))
                        .servingSince(Uptime.afterNewest(known, task, jobState.now()))
                        .build());
    }

    /** Removes the tasks that the job's deletion covers, and brings back those that it turns out not to. */
    void applyPurge() {
        List<TaskRecord> all = new ArrayList<>(jobState.tables.tasks().all().values());
        all.sort(Runs.OLDEST_FIRST);
        for (TaskRecord record : all) {
            if (record.gone() != isGone(record.task())) {
                TaskRecord after = store(
                        record,
                        TaskRecordBuilder.builder(record).gone(!record.gone()).build());
                jobState.journal.enterPurge(after);
            }
        }
    }

    private boolean isGone(Task task) {
        return task.deleted() || (tally.purgedTo != null && !task.stamp().time().isAfter(tally.purgedTo));
    }

    void expire(String id) {
        TaskRecord record = jobState.tables.tasks().get(id);
        if (record == null || record.expires() > jobState.now()) {
            return;
        }
        if (record.gone() || !instances.dependsOn(record)) {
            forget(record);
        }
    }

    /** Ends the tasks of a job whose retention has passed. */
    void forgetAll() {
        for (TaskRecord record : jobState.tasks()) {
            if (!record.task().state().ended()) {
                Runs.close(jobState, record);
            }
            forget(record);
        }
    }

    private void forget(TaskRecord record) {
        jobState.tables.tasks().set(record.task().id(), null);
        tally.records--;
        if (!record.gone()) {
            jobState.journal.expire(Update.of(record.task()));
        }
        count(visible(record), null);
    }

    /** Takes tasks out of all counts, so that the job's type can change. */
    void takeOut(List<TaskRecord> records) {
        for (TaskRecord record : records) {
            jobState.tables.tasks().set(record.task().id(), null);
            count(record, null);
        }
    }

    void putBack(List<TaskRecord> records) {
        for (TaskRecord record : records) {
            jobState.tables.tasks().set(record.task().id(), record);
            count(null, record);
            instances.expireIfOverdue(record);
        }
    }

    private TaskRecord store(@Nullable TaskRecord before, TaskRecord draft) {
        TaskRecord after = TaskRecordBuilder.builder(draft)
                .expires(expires(before, draft))
                .millisToServe(SlaSamples.millisToServe(before, draft, jobState.now()))
                .build();
        jobState.tables.tasks().set(after.task().id(), after);
        tally.records += Counts.one(before == null);
        if (after.expires() != (before == null ? RuleContext.NEVER : before.expires())
                && after.expires() != RuleContext.NEVER) {
            jobState.tables
                    .deadlines()
                    .add(after.expires(), Due.Kind.TASK, after.task().id());
        }
        Instant ended = after.ended();
        if (ended != null && (tally.lastEnded == null || ended.isAfter(tally.lastEnded))) {
            tally.lastEnded = ended;
        }
        Runs.write(jobState, before, after);
        SlaSamples.noteServing(jobState, before, after);
        count(visible(before), visible(after));
        Task task = after.task();
        if (before == null && jobState.job().type() == JobType.SYSTEM && task.node() != null) {
            jobState.touch(task.node()).ranUnseen |= task.stoppedOnPurpose() && after.started() != null;
        }
        return after;
    }

    private long expires(@Nullable TaskRecord before, TaskRecord after) {
        if (before != null
                && before.gone() == after.gone()
                && (after.gone() || Objects.equals(before.ended(), after.ended()))) {
            return before.expires();
        }
        Instant ended = after.gone() ? Instant.ofEpochMilli(jobState.now()) : after.ended();
        return ended == null ? RuleContext.NEVER : jobState.expiry(ended);
    }

    private void count(@Nullable TaskRecord before, @Nullable TaskRecord after) {
        notifyNodes(before, after);
        if (before != null) {
            add(before.task(), -1);
        }
        if (after != null) {
            add(after.task(), 1);
        }
        Runs.count(jobState, before, after);
        instances.change(before, after);
    }

    private void add(Task task, int sign) {
        Counts.add(tally.states, task.state(), sign);
        ServiceChecks.count(jobState, task, sign);
        if (task.node() == null) {
            return;
        }
        tally.placed += sign;
        if (jobState.job().type().perNode()) {
            Presence presence = jobState.touch(task.node());
            // Nomad shows an allocation that is told to stop as pending if its task was not running.
            boolean pending = task.state() == TaskState.STOPPING && task.health() == Health.MAIN_DOWN;
            Counts.add(
                    presence.allocations,
                    new Allocation(task.specVersion(), pending ? TaskState.STARTING : task.state()),
                    sign);
        }
    }

    private void notifyNodes(@Nullable TaskRecord before, @Nullable TaskRecord after) {
        NodeUse was = nodeUse(before);
        NodeUse is = nodeUse(after);
        if (Objects.equals(was, is)) {
            return;
        }
        boolean stays = was != null && is != null && was.node().equals(is.node());
        if (was != null) {
            jobState.context.send(NodeEventBuilder.builder()
                    .clock(jobState.now())
                    .nodeId(was.node())
                    .left(was.nodeTask())
                    .arrived(stays ? requireNonNull(is).nodeTask() : null)
                    .lost(after != null && after.task().state() == TaskState.LOST)
                    .build());
        }
        if (is != null && !stays) {
            jobState.context.send(NodeEventBuilder.builder()
                    .clock(jobState.now())
                    .nodeId(is.node())
                    .arrived(is.nodeTask())
                    .build());
        }
    }

    private record NodeUse(String node, NodeTask nodeTask) {}

    private @Nullable NodeUse nodeUse(@Nullable TaskRecord record) {
        Task task = record == null ? null : record.task();
        if (task == null || task.node() == null || !task.state().active()) {
            return null;
        }
        return new NodeUse(task.node(), NodeTask.of(task, jobState.job().type()));
    }

    private static @Nullable TaskRecord visible(@Nullable TaskRecord record) {
        return record == null || record.gone() ? null : record;
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }
}
