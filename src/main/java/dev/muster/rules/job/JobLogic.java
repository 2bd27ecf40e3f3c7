package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.log.row.StreamName;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.rules.job.row.DirtyRows;
import dev.muster.state.Due;
import dev.muster.state.job.JobTally;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps a job and its tasks, writes their rows, judges their rules and answers their disruption requests. */
public final class JobLogic implements KeyedLogic<Update> {
    private final JobTables tables;
    private final JobArchive archive;
    private final DirtyRows dirtyRows = new DirtyRows();
    private final Policy policy;
    private final BiConsumer<NativeUpdate, JobHistory> step;

    /** @param step converts a native update into job and task records, using the scheduler that decoded it */
    public JobLogic(Store store, Policy policy, BiConsumer<NativeUpdate, JobHistory> step) {
        this.tables = JobTables.in(store);
        this.archive = new JobArchive(store, tables);
        this.policy = policy;
        this.step = step;
    }

    @Override
    public void apply(Update update, RuleContext context) {
        JobTally tally = tally();
        if (tally == null) {
            tally = new JobTally();
            tally.id = update.jobId();

            tally.unmeasured = !SlaSamples.wanted(policy);
            tally.unrecorded = !policy.writes(StreamName.RUNS);
        }
        JobState jobState = open(tally, context);
        JobHistory history = new JobStateHistory(jobState);
        NativeUpdate nativeUpdate = update.nativeUpdate();
        if (update.job() != null) {
            history.put(update.job());
        } else if (update.task() != null) {
            history.put(update.task());
        } else if (nativeUpdate != null) {
            jobState.journal.asOneChange(() -> step.accept(nativeUpdate, history));
        } else if (update.disruption() != null) {
            jobState.journal.enterRequest(update.disruption());
            ReadinessChecks.review(jobState);
            new Disruptions(jobState).answer(update.disruption());
        }
        if (update.partial()) {
            Changes.publishPart(jobState);
        } else {
            Changes.publish(jobState);
        }
        tables.tally().set(tally);
    }

    /** While a source is disconnected a request must not advance the clock, or deadlines would fire on old data. */
    @Override
    public boolean advancesClock(Update update) {
        return update.disruption() == null || update.disruption().sourcesLive();
    }

    @Override
    public void settle(RuleContext context) {
        JobState jobState = open(context);
        boolean rowWritten = dirtyRows.isEmpty();
        boolean changed = false;
        for (Due due = tables.deadlines().poll(context.now());
                due != null;
                due = tables.deadlines().poll(context.now())) {
            changed = true;
            switch (due.kind()) {
                case TASK -> new TaskRecords(jobState).expire(due.id());
                case INSTANCE -> new Instances(jobState).review(due.id());
                case REQUEST -> new Disruptions(jobState).forget(due.id());
                case COVERAGE, ROLLOUT, ROW ->
                    throw new IllegalStateException("A job has no deadline of the kind " + due.kind());
            }
        }
        // Not after each update: standbys that are stopped together with their leader have not failed in between.
        changed |= ReadinessChecks.review(jobState);
        JobRecords records = new JobRecords(jobState);
        if (records.expire() || changed) {
            Changes.publish(jobState);
        }
        long rulesDue = Judgement.of(jobState, rowWritten);
        if (dirtyRows.takeUrgent()) {
            write(jobState);
        }
        if (jobState.exists() || jobState.tally.records > 0 || jobState.tally.deletion != null) {
            jobState.tally.due = Math.min(
                    rulesDue, Math.min(records.due(), tables.deadlines().next()));
            tables.tally().set(jobState.tally);
        } else {
            write(jobState);
            tables.clear();
        }
    }

    @Override
    public void refresh(RuleContext context) {
        JobState jobState = open(context);
        SlaSamples.followSettings(jobState);
        Runs.followSettings(jobState);
        new JobRecords(jobState).dropUnnamedMeta();
        jobState.journal.carryAll();
        new Announcements(jobState).notifyReferences();
        new Instances(jobState).reviewAll();
        ReadinessChecks.invalidate(jobState);
        ReadinessChecks.review(jobState);
        if (!jobState.job().type().perNode()) {
            tables.presences().all().keySet().forEach(jobState::touch);
        }
        Changes.publish(jobState);
        Judgement.restate(jobState);
        tables.tally().set(jobState.tally);
    }

    /** Recomputes each instance's contribution, after a migration has changed the stored instances. */
    public void recount(RuleContext context) {
        JobState jobState = open(context);
        new Instances(jobState).reviewAll();
        Changes.publish(jobState);
        tables.tally().set(jobState.tally);
    }

    private void write(JobState jobState) {
        dirtyRows.write(jobState, jobState.exists(), tables.presences()::get, jobState.context);
    }

    @Override
    public void writeRows(RuleContext context) {
        if (!dirtyRows.isEmpty()) {
            write(open(context));
        }
    }

    @Override
    public boolean archive(RuleContext context) {
        return !isEmpty() && archive.put(open(context));
    }

    @Override
    public long due() {
        JobTally tally = tally();
        return tally == null ? RuleContext.NEVER : tally.due;
    }

    @Override
    public boolean mayHaveFindings() {
        JobTally tally = tally();
        return tally != null && Judgement.hasEpisodes(tally);
    }

    @Override
    public boolean isEmpty() {
        return tally() == null;
    }

    /** Every use of the tables begins here, since they may have been archived. */
    private @Nullable JobTally tally() {
        JobTally tally = tables.tally().get();
        return tally != null ? tally : archive.take();
    }

    private JobState open(RuleContext context) {
        return open(requireNonNull(tally()), context);
    }

    private JobState open(JobTally tally, RuleContext context) {
        return new JobState(tables, tally, dirtyRows, policy, context);
    }
}
