package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.model.Topic;
import dev.muster.rules.Moment;
import dev.muster.state.CoverageEventBuilder;
import dev.muster.state.Job;
import dev.muster.state.JobStatus;
import dev.muster.state.JobTally;
import dev.muster.state.ParentEvent;
import dev.muster.state.ParentEventBuilder;
import dev.muster.state.Placement;
import dev.muster.state.Stamp;
import dev.muster.state.TaskRecord;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies job records: picks the newest, carries out deletions, and recounts what a change of the job affects. */
final class JobRecords {
    private static final int ENDINGS_KEPT = 4;

    private final JobBook book;
    private final JobTally tally;

    JobRecords(JobBook book) {
        this.book = book;
        this.tally = book.tally;
    }

    void put(Job report) {
        Job known = book.record();
        boolean wins = known == null || report.stamp().replaces(known.stamp());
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
        Placement placement = placement();
        if (!report.deleted()) {
            long time = report.stamp().time().toEpochMilli();
            tally.firstReported = Math.min(time, requireNonNullElse(tally.firstReported, time));
        }
        if (wins) {
            Instant created = registered && report.baseline() ? report.created() : null;
            replace(report, placement, created == null ? book.now() : Math.min(book.now(), created.toEpochMilli()));
        } else {
            tellCoverage(placement, placement());
        }
    }

    private void noteDeletion(Job report, boolean wins) {
        Stamp last = tally.deletion;
        boolean news = last == null
                || report.stamp().version() > last.version()
                // A sender that repeats a numbered deletion after the job is back has not deleted it again.
                || (report.stamp().replaces(last)
                        && (wins
                                || report.stamp()
                                        .time()
                                        .isBefore(book.job().stamp().time())));
        if (news) {
            tally.deletion = report.stamp();
            tally.deletionExpires = book.now() + book.policy.retention().toMillis();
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
            new TaskRecords(book).applyPurge();
        }
    }

    /** Keeps enough of the reports to tell when the job ended, in whatever order and however often they come. */
    private void noteEnding(Job report, boolean wins) {
        boolean ended = report.stopped() || (report.type().runsToCompletion() && report.status() == JobStatus.DEAD);
        if (!ended) {
            noteAlive(report.stamp());
        } else if (wins || tally.alive == null || report.stamp().compareTo(tally.alive) > 0) {
            Stamp ending = new Stamp(
                    report.stamp().version(),
                    requireNonNullElse(report.ended(), report.stamp().time()));
            int at = Collections.binarySearch(tally.endings, ending);
            if (at < 0) {
                tally.endings.add(-at - 1, ending);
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
        Job before = book.job();
        Job after = JobBook.effective(book.id, record);
        if (standing(book.record()) != standing(record)) {
            book.at.send(ParentEventBuilder.builder()
                    .clock(book.now())
                    .parent(book.id)
                    .standing(requireNonNullElse(standing(record), ParentEvent.Standing.WITHDRAWN))
                    .build());
        }
        if (before.type() == after.type()) {
            book.setRecord(record);
            tellCoverage(placement, placement());
            tally.endedCancelled &= book.dead();
            Vacancies.resize(book, before, wantedSince);
            new Instances(book).resize(before);
            return;
        }
        // The type decides what an instance is, and who writes the job's rows on nodes.
        TaskRecords tasks = new TaskRecords(book);
        List<TaskRecord> all = book.tasks();
        tasks.takeOut(all);
        JobRows.noteNodes(book);
        if (after.type().perNode() && !tally.covered) {
            JobRows.writeNodes(book);
            tally.covered = true;
        }
        book.setRecord(record);
        tellCoverage(placement, placement());
        tally.groups.values().forEach(group -> group.vacancies.clear());
        Vacancies.resize(book, before, wantedSince);
        tasks.putBack(all);
    }

    void tellCoverage(@Nullable Placement before, @Nullable Placement placement) {
        if (!Objects.equals(before, placement)) {
            book.at.send(CoverageEventBuilder.builder()
                    .clock(book.now())
                    .job(book.id)
                    .placement(placement)
                    .lastRemoval(book.at.lastRemoval(Topic.CLIENT_STATUS))
                    .build());
        }
    }

    @Nullable
    Placement placement() {
        return book.job().type().perNode() ? Placement.of(book.job(), tally.firstReported) : null;
    }

    /** What the job would be to its children, if it has any; null if it has no record or is a child itself. */
    private static ParentEvent.@Nullable Standing standing(@Nullable Job job) {
        if (job == null || job.parent() != null) {
            return null;
        }
        if (job.deleted() || job.stopped()) {
            return ParentEvent.Standing.WITHDRAWN;
        }
        return job.launcher() ? ParentEvent.Standing.LAUNCHING : ParentEvent.Standing.PLAIN;
    }

    /** Forgets the job, or its deletion, if the retention has passed. Says whether rows have changed. */
    boolean expire() {
        if (tally.deletion != null && tally.deletionExpires <= book.now()) {
            tally.deletion = null;
            tally.purgedTo = null;
            Job record = book.record();
            if (record != null && record.deleted()) {
                book.setRecord(null);
            }
        }
        if (jobExpires() > book.now()) {
            return false;
        }
        new TaskRecords(book).forgetAll();
        replace(null, placement(), book.now());
        tally.firstReported = null;
        tally.endings.clear();
        return true;
    }

    /** When {@link #expire} will next have something to do. */
    long due() {
        return Math.min(jobExpires(), tally.deletion == null ? Moment.NEVER : tally.deletionExpires);
    }

    private long jobExpires() {
        Instant ended = book.ended();
        return ended == null
                ? Moment.NEVER
                : ended.toEpochMilli() + book.policy.retention().toMillis();
    }
}
