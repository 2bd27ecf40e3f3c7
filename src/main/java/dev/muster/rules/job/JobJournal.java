package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.Disruption;
import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.JournalEntry.Kind;
import dev.muster.input.update.Update;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Enters a job's updates in the journal, after its scheduler's {@code step} has made records of them.
 *
 * <p>A compaction keeps only the last line of each job and task, which must therefore be its present state. So an
 * outdated report is followed by the newest one again, and a line has the times that earlier reports gave.
 *
 * <p>Each listing gives everything a new stamp, which would copy the whole cluster into the journal every few minutes. So a
 * report that changes only the stamp is <em>deferred</em>. It is entered just before the next change, which is compared with it.
 */
final class JobJournal {
    private final JobState jobState;

    /** The lines of the step that is running. */
    private @Nullable List<JournalEntry> step;

    JobJournal(JobState jobState) {
        this.jobState = jobState;
    }

    /** Runs a scheduler's step, and marks all its updates but the last as partial, since they are one change. */
    void asOneChange(Runnable change) {
        List<JournalEntry> entries = new ArrayList<>();
        step = entries;
        change.run();
        step = null;
        long updates =
                entries.stream().filter(entry -> entry.kind() == Kind.UPDATE).count();
        for (JournalEntry entry : entries) {
            add(
                    entry.kind() == Kind.UPDATE && --updates > 0
                            ? JournalEntry.of(requireNonNull(entry.update()).asPartial())
                            : entry);
        }
    }

    /** Call it before the report is applied, and with the meta that may be stored. */
    void enterJob(Job report, @Nullable Job known, boolean wins) {
        if (!isOn()) {
            return;
        }
        if (known != null && wins && !report.deleted() && sameButForStamp(known, report)) {
            jobState.tally.stampDeferred |= !known.stamp().equals(report.stamp());
            return;
        }
        if (known != null && jobState.tally.stampDeferred) {
            add(entry(known));
        }
        jobState.tally.stampDeferred = false;
        if (report.deleted() || (known != null && known.deleted())) {
            // A task's stamp decides whether a deletion covers it.
            jobState.tasks().stream().filter(TaskRecord::stampDeferred).forEach(task -> add(entry(task)));
        }
        add(entry(report));
        if (!wins && known != null) {
            add(entry(known));
        }
    }

    void enterTask(Task report, @Nullable TaskRecord known, TaskRecord after, boolean wins) {
        if (!isOn()) {
            return;
        }
        if (known != null && known.stampDeferred() && !(wins && report.deleted())) {
            add(entry(known));
        }
        if (!wins || after.gone()) {
            add(JournalEntry.of(Update.of(report)));
        }
        add(entry(after));
    }

    /** Enters a task that its job's deletion has removed, or has turned out to spare. */
    void enterPurge(TaskRecord after) {
        if (isOn()) {
            add(entry(after));
        }
    }

    /** A request is no state, so it expires at once. One that was answered with retry has changed nothing. */
    void enterRequest(Disruption request) {
        if (request.sourcesLive()) {
            add(JournalEntry.of(Update.of(request)));
            expire(Update.of(request));
        }
    }

    void expire(Update update) {
        add(JournalEntry.expiryOf(update));
    }

    /** Enters the job and its tasks again, for a journal that begins after them. */
    void carryAll() {
        if (!isOn()) {
            return;
        }
        Job job = jobState.record();
        if (job != null && !job.deleted()) {
            add(entry(job).asCarried());
        }
        jobState.tasks().forEach(task -> add(entry(task).asCarried()));
    }

    private JournalEntry entry(Job job) {
        Long first = jobState.tally.firstReported;
        boolean launchedUnsaid = job.type() == JobType.SYSBATCH && job.launched() == null && first != null;
        return JournalEntry.of(
                Update.of(launchedUnsaid ? job.edit().launched(first).build() : job));
    }

    private static JournalEntry entry(TaskRecord record) {
        Task task = record.task();
        if (record.gone()) {
            return JournalEntry.expiryOf(Update.of(task));
        }
        boolean firstReport = record.firstSeen().equals(task.stamp().time());
        return JournalEntry.of(Update.of(task.edit()
                .created(firstReport ? task.created() : record.created())
                .started(record.started())
                .ended(record.ended())
                .millisToServe(record.millisToServe())
                .build()));
    }

    private void add(JournalEntry entry) {
        if (step != null) {
            step.add(entry);
        } else {
            jobState.context.journal(entry);
        }
    }

    private boolean isOn() {
        return jobState.policy.journal();
    }

    private static boolean sameButForStamp(Job known, Job report) {
        return known.equals(report.edit()
                .stamp(known.stamp())
                .note(known.note())
                .nomadNote(known.nomadNote())
                .build());
    }
}
