package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.JobHistory;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.nomad.JobNote;
import dev.muster.state.nomad.Releases;
import dev.muster.state.nomad.TaskNote;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies {@link JobChanges} to a job's state: the job, deployments and evaluations first, then allocations. */
final class JobStep {
    private final JobChanges changes;
    private final JobHistory history;
    private final CheckStep checks;

    JobStep(JobChanges changes, JobHistory history) {
        this.changes = changes;
        this.history = history;
        this.checks = new CheckStep(changes, history);
    }

    void apply(Set<String> drainingNodes) {
        Job known = history.job();
        boolean fresh = known == null || stamp(changes.version()).replaces(known.stamp());
        JobSpec spec = changes.job();
        if (changes.removed()) {
            if (fresh) {
                remove();
            }
            return;
        }
        if (spec != null && fresh) {
            if (changes.listed() && (known == null || known.deleted()) && pastRetention(listedEnd(spec))) {
                return;
            }
            register(spec, known);
        } else if (!changes.deployments().isEmpty()) {
            deploy(known);
        }
        evaluate();
        reconsider(known);
        allocate(drainingNodes);
        checks.applyRest();
        if (changes.completeTo() != null) {
            dropUnlisted(changes.completeTo());
        }
    }

    /** Deletes the job and its tasks: Nomad sends no events for a purged job's allocations, even running ones. */
    private void remove() {
        for (String id : history.taskIds()) {
            Task task = requireNonNull(history.task(id));
            delete(task, Math.max(changes.version(), task.stamp().version()));
        }
        history.put(Job.of(changes.id(), stamp(changes.version())).deleted(true).build());
    }

    private void register(JobSpec spec, @Nullable Job known) {
        JobNote note = JobNote.of(known);
        boolean same = note.createIndex() == spec.createIndex();
        if (note.createIndex() != 0 && !same) {
            remove();
            note = JobNote.NONE;
        }
        Job before = same && known != null && !known.deleted() ? known : null;
        note = Deployments.update(
                withSpec(note, spec, before),
                changes.deployments(),
                changes.listed(),
                changes.completeTo(),
                history.now());
        JobBuilder job = Job.of(changes.id(), stamp(changes.version()))
                .name(spec.name())
                .type(spec.type())
                .status(spec.status())
                .stopped(spec.stopped())
                .launcher(spec.launcher())
                .schedule(spec.schedule())
                .required(spec.required())
                .specVersion(spec.specVersion())
                .release(note.releases().newest())
                .groups(spec.groups())
                .budget(spec.budget())
                .datacenters(spec.datacenters())
                .pool(spec.pool())
                .constraints(spec.constraints())
                .placementFailures(Evaluations.failures(note))
                .launched(spec.launchIndex())
                .parent(spec.parent())
                .meta(spec.meta())
                .created(before == null ? spec.submitted() : before.created())
                .ended(ended(spec, before))
                .baseline(before == null ? changes.listed() : before.baseline())
                .nomadNote(note);
        history.put(Deployments.describeUpdate(note, job).build());
    }

    private static JobNote withSpec(JobNote note, JobSpec spec, @Nullable Job before) {
        Releases releases = note.releases();
        return note.edit()
                .createIndex(spec.createIndex())
                .unjudgedGroups(spec.unjudgedGroups())
                .taggedCanaryGroups(spec.taggedCanaryGroups())
                .groups(spec.groupNotes())
                .releases(ReleaseTracker.update(releases, spec, releases.equals(Releases.NONE) ? null : before))
                .checkedGroups(spec.checks().stream().map(GroupChecks::group).toList())
                .build();
    }

    private @Nullable Instant ended(JobSpec spec, @Nullable Job before) {
        boolean endedBefore = before != null
                && (before.stopped() || (before.type().runsToCompletion() && before.status() == JobStatus.DEAD));
        if (before != null && endedBefore && spec.ended()) {
            return before.ended();
        }
        return changes.listed() ? listedEnd(spec) : null;
    }

    /** Nomad has no end time for a job, so this takes the latest of its submit time and its allocations' ends. */
    private @Nullable Instant listedEnd(JobSpec spec) {
        if (!spec.ended()
                || changes.allocations().stream().anyMatch(each -> !each.state().ended())) {
            return null;
        }
        return Stream.concat(
                        Stream.of(spec.submitted()),
                        changes.allocations().stream().map(Allocation::ended))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .map(end -> end.isAfter(history.now()) ? history.now() : end)
                .orElse(null);
    }

    /** Applies deployments that came without their job. An unknown job gets a placeholder without a status. */
    private void deploy(@Nullable Job known) {
        if (known == null ? changes.allocations().isEmpty() : known.deleted()) {
            return;
        }
        JobNote note =
                Deployments.update(JobNote.of(known), changes.deployments(), changes.listed(), null, history.now());
        // The version stays that of the job itself, so that a deployment cannot outrank a report of the job.
        JobBuilder job = known == null
                ? Job.of(changes.id(), stamp(0))
                : known.edit().stamp(stamp(known.stamp().version()));
        if (note.createIndex() == 0 && !note.deployments().isEmpty()) {
            job.specVersion(note.deployments().get(0).jobVersion());
        }
        history.put(Deployments.describeUpdate(note, job).nomadNote(note).build());
    }

    private void evaluate() {
        Job known = history.job();
        if (known == null || known.deleted() || (changes.evaluations().isEmpty() && changes.completeTo() == null)) {
            return;
        }
        JobNote before = JobNote.of(known);
        JobNote note = Evaluations.update(before, changes.evaluations(), changes.completeTo());
        if (!note.equals(before)) {
            history.put(known.edit()
                    .placementFailures(Evaluations.failures(note))
                    .nomadNote(note)
                    .build());
        }
    }

    /** Corrects what was derived from the job for ended allocations, which Nomad does not send again. */
    private void reconsider(@Nullable Job before) {
        Job job = history.job();
        Rescheduling rescheduling = Rescheduling.of(job);
        if (AllocationStep.undefined(job)
                || (!AllocationStep.undefined(before) && rescheduling.equals(Rescheduling.of(before)))) {
            return;
        }
        for (String id : history.taskIds()) {
            Task task = requireNonNull(history.task(id));
            boolean abandoned = rescheduling.abandons(TaskNote.of(task), task.specVersion());
            if (task.retired() || task.abandoned() != abandoned) {
                history.put(task.edit()
                        .stamp(stamp(task.stamp().version()))
                        .retired(false)
                        .abandoned(abandoned)
                        .nextTry(null)
                        .build());
            }
        }
    }

    private void allocate(Set<String> drainingNodes) {
        if (changes.allocations().isEmpty()) {
            return;
        }
        Job record = history.job();
        Job job = record == null || record.deleted() ? null : record;
        JobNote note = JobNote.of(job);
        long oldest = record != null && record.deleted() ? record.stamp().version() + 1 : note.createIndex();
        Set<String> exemptFromRetention =
                changes.listed() && job != null && job.type().runsToCompletion()
                        ? newestOfInstances(job.type())
                        : Set.of();
        AllocationStep step = new AllocationStep(changes, checks, job, note, history.now(), drainingNodes);
        Map<String, String> predecessors = changes.listed() ? predecessors() : Map.of();
        for (Allocation allocation : changes.allocations()) {
            Task known = history.task(allocation.id());
            boolean stale = known != null && !stamp(allocation.version()).replaces(known.stamp());
            Task before = known == null || known.deleted() ? null : known;
            boolean expired = before == null
                    && pastRetention(allocation.ended())
                    && !exemptFromRetention.contains(allocation.id());
            if (allocation.createIndex() >= oldest && !stale && !expired) {
                history.put(checks.complete(
                        step.next(allocation, before, predecessors.get(allocation.id())), before, note));
            }
        }
    }

    /** A listed allocation names only the one that replaces it. */
    private Map<String, String> predecessors() {
        Map<String, String> byNext = new HashMap<>();
        for (Allocation each : changes.allocations()) {
            if (each.next() != null) {
                byNext.put(each.next(), each.id());
            }
        }
        return byNext;
    }

    /** The newest allocation of each instance in a listing. Batch completion is counted from these, however old. */
    private Set<String> newestOfInstances(JobType type) {
        Map<List<Object>, String> newest = new HashMap<>();
        for (Allocation each : changes.allocations()) {
            newest.put(Arrays.asList(each.group(), type.perNode() ? each.node() : each.instance()), each.id());
        }
        return Set.copyOf(newest.values());
    }

    private void dropUnlisted(long completeTo) {
        Set<String> listed = changes.allocations().stream().map(Allocation::id).collect(Collectors.toSet());
        for (String id : history.taskIds()) {
            if (!listed.contains(id)) {
                delete(requireNonNull(history.task(id)), completeTo);
            }
        }
    }

    private void delete(Task task, long version) {
        history.put(
                task.edit().stamp(stamp(version)).deleted(true).nomadNote(null).build());
    }

    /** Whether it ended before the retention cutoff. Nomad may keep it longer, and must not re-create its state. */
    private boolean pastRetention(@Nullable Instant ended) {
        return ended != null && !ended.isAfter(history.horizon());
    }

    private Stamp stamp(long version) {
        return new Stamp(version, history.now());
    }
}
