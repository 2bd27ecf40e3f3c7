package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.Update;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.coverage.Placement;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies job records: picks the newest, carries out deletions, and recounts what a change of the job affects. */
final class JobRecords {
    private static final int ENDINGS_KEPT = 4;

    private final JobState jobState;
    private final JobTally tally;
    private final Announcements announcements;

    JobRecords(JobState jobState) {
        this.jobState = jobState;
        this.tally = jobState.tally;
        this.announcements = new Announcements(jobState);
    }

    void put(Job report) {
        Job known = jobState.record();
        boolean wins = known == null || report.stamp().replaces(known.stamp());
        Job named = withNamedMeta(report);
        jobState.journal.enterJob(named, known, wins);
        Job newest = wins ? report : requireNonNull(known);
        if (report.deleted()) {
            noteDeletion(report, wins);
        } else {
            noteEnding(report, wins);
        }
        boolean registered = !newest.deleted() && (known == null || known.deleted());
        if (tally.deletion != null && (report.deleted() || registered)) {
            purge(tally.deletion, newest, report.deleted() && !wins);
        }
        Placement placement = announcements.placement();
        if (!report.deleted()) {
            long time = report.stamp().time().toEpochMilli();
            tally.firstReported = Math.min(time, requireNonNullElse(tally.firstReported, time));
        }
        if (wins) {
            String parent = Runs.parent(jobState);
            tally.formerParent = report.deleted() ? parent : null;
            Instant created = registered && report.baseline() ? report.created() : null;
            replace(
                    named,
                    placement,
                    created == null ? jobState.now() : Math.min(jobState.now(), created.toEpochMilli()));
            if (!Objects.equals(parent, Runs.parent(jobState))) {
                Runs.rewrite(jobState);
            }
        } else {
            announcements.notifyCoverage(placement);
        }
    }

    /**
     * Drops the meta keys that the settings do not name. A deletion has no meta and inherits the job's, so that an
     * alert about the removal keeps its routing labels.
     */
    private Job withNamedMeta(Job report) {
        Map<String, String> named =
                jobState.policy.metaKeys().retain(report.deleted() ? jobState.meta() : report.meta());
        return named.equals(report.meta()) ? report : report.edit().meta(named).build();
    }

    /** Drops the stored meta keys that the settings no longer name, here and downstream. */
    void dropUnnamedMeta() {
        Job known = jobState.record();
        if (known == null) {
            return;
        }
        Job trimmed = withNamedMeta(known);
        if (!trimmed.meta().equals(known.meta())) {
            jobState.journal.enterJob(trimmed, known, true);
            replace(trimmed, announcements.placement(), jobState.now());
        }
    }

    private void noteDeletion(Job report, boolean wins) {
        Stamp last = tally.deletion;
        boolean isNew = last == null
                || report.stamp().version() > last.version()
                // A deletion with the same version that is resent after the job was registered again is a duplicate.
                || (report.stamp().replaces(last)
                        && (wins
                                || report.stamp()
                                        .time()
                                        .isBefore(jobState.job().stamp().time())));
        if (isNew) {
            tally.deletion = report.stamp();
            tally.deletionExpires = jobState.now() + jobState.policy.retention().toMillis();
        }
        noteAlive(report.stamp());
    }

    /** Removes the tasks that were not updated after the deletion, sparing those of a job that has replaced it. */
    private void purge(Stamp deletion, Job newest, boolean outdated) {
        Instant to = deletion.time();
        if (!newest.deleted() && !to.isBefore(newest.stamp().time())) {
            if (outdated && tally.purgedTo != null) {
                return;
            }
            to = newest.stamp().time().minusNanos(1);
        }
        if (!to.equals(tally.purgedTo)) {
            tally.purgedTo = to;
            new TaskRecords(jobState).applyPurge();
        }
    }

    /**
     * Records the earliest "ended" reports after the last "alive" one, so that the end time does not depend on arrival
     * order or duplicates.
     */
    private void noteEnding(Job report, boolean wins) {
        boolean ended = report.stopped() || (report.type().runsToCompletion() && report.status() == JobStatus.DEAD);
        if (!ended) {
            noteAlive(report.stamp());
        } else if (wins || tally.alive == null || report.stamp().compareTo(tally.alive) > 0) {
            Stamp ending = new Stamp(
                    report.stamp().version(),
                    requireNonNullElse(report.ended(), report.stamp().time()));
            int index = Collections.binarySearch(tally.endings, ending);
            if (index < 0) {
                tally.endings.add(-index - 1, ending);
            }
            if (tally.endings.size() > ENDINGS_KEPT) {
                tally.endings.remove(ENDINGS_KEPT);
            }
        }
    }

    private void noteAlive(Stamp stamp) {
        if (tally.alive == null || stamp.replaces(tally.alive)) {
            tally.alive = stamp;
            tally.endings.removeIf(stamp::replaces);
        }
    }

    /**
     * Makes this the job's record.
     *
     * @param placement what the coverage stage was last told
     * @param wantedSince when the instances that it adds became wanted
     */
    private void replace(@Nullable Job record, @Nullable Placement placement, long wantedSince) {
        Job before = jobState.job();
        Job after = JobTables.effective(jobState.id, record);
        announcements.notifyParents(record);
        if (isRelease(before, after)) {
            ReadinessChecks.forget(jobState);
        } else if (!before.meta().equals(after.meta())) {
            ReadinessChecks.invalidate(jobState);
        }
        if (before.type() == after.type()) {
            jobState.setRecord(record);
            announcements.notifyCoverage(placement);
            tally.endedCancelled &= jobState.dead();
            Vacancies.resize(jobState, before, wantedSince);
            new Instances(jobState).resize(before);
            return;
        }
        // The type decides what an instance is, and who writes the job's rows on nodes.
        TaskRecords tasks = new TaskRecords(jobState);
        List<TaskRecord> all = jobState.tasks();
        tasks.takeOut(all);
        Changes.publishPresences(jobState);
        if (after.type().perNode() && !tally.covered) {
            jobState.dirtyRows.writeNodes(jobState, jobState.tables.presences()::get, jobState.context);
            tally.covered = true;
        }
        jobState.setRecord(record);
        announcements.notifyCoverage(placement);
        tally.groups.values().forEach(group -> group.vacancies.clear());
        Vacancies.resize(jobState, before, wantedSince);
        tasks.putBack(all);
        new Instances(jobState).reviewAll();
    }

    /** Whether the job has a new version that changes more than a count. */
    private static boolean isRelease(Job before, Job after) {
        if (before.release() != null && after.release() != null) {
            return !before.release().equals(after.release());
        }
        return before.specVersion() != after.specVersion() && counts(before).equals(counts(after));
    }

    private static List<Integer> counts(Job job) {
        return job.groups().stream().map(Group::count).toList();
    }

    /** Stores whether the job is required, since a deletion record does not carry that. */
    void noteRequired() {
        Job record = jobState.record();
        if (record != null && !record.deleted()) {
            RuleSettings settings = jobState.settings(Rule.REQUIRED, null);
            // Children and finished batch jobs are never required: the scheduler garbage-collects them.
            tally.required = (settings.jobDecides() ? record.required() : settings.enabled())
                    && record.status() != null
                    && record.parent() == null
                    && (record.stopped() || !jobState.dead());
        }
    }

    /** Forgets the job, or its deletion, if the retention has passed. Says whether rows have changed. */
    boolean expire() {
        if (tally.deletion != null && tally.deletionExpires <= jobState.now()) {
            tally.deletion = null;
            tally.purgedTo = null;
            Job record = jobState.record();
            if (record != null && record.deleted()) {
                jobState.setRecord(null);
            }
        }
        if (jobExpires() > jobState.now()) {
            return false;
        }
        new TaskRecords(jobState).forgetAll();
        jobState.journal.expire(Update.of(jobState.job()));
        replace(null, announcements.placement(), jobState.now());
        tally.firstReported = null;
        tally.endings.clear();
        return true;
    }

    /** When {@link #expire} will next have something to do. */
    long due() {
        return Math.min(
                Math.max(jobExpires(), jobState.now() + 1),
                tally.deletion == null ? RuleContext.NEVER : tally.deletionExpires);
    }

    private long jobExpires() {
        Instant ended = jobState.ended();
        // A stopped required job does not expire, or its alert would resolve.
        return ended == null || tally.episodes.containsKey(Rule.REQUIRED)
                ? RuleContext.NEVER
                : ended.toEpochMilli() + jobState.policy.retention().toMillis();
    }
}
