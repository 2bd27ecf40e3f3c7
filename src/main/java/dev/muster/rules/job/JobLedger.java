package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.model.JobHistory;
import dev.muster.model.NativeUpdate;
import dev.muster.model.Update;
import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.JobTally;
import java.util.function.BiConsumer;

/** Keeps a job and its tasks, writes their rows, judges their rules and answers their disruption requests. */
public final class JobLedger implements Ledger<Update> {
    private final JobTables tables;
    private final Unwritten unwritten = new Unwritten();
    private final Policy policy;
    private final BiConsumer<NativeUpdate, JobHistory> step;

    /** Takes the way to have a native update interpreted by its format. */
    public JobLedger(Store store, Policy policy, BiConsumer<NativeUpdate, JobHistory> step) {
        this.tables = JobTables.in(store);
        this.policy = policy;
        this.step = step;
    }

    @Override
    public void apply(Update update, Moment at) {
        JobTally tally = tables.tally().get();
        if (tally == null) {
            tally = new JobTally();
            tally.id = update.jobId();
            tally.format = FormatMigration.CURRENT;
        }
        JobBook book = open(tally, at);
        JobHistory history = new BookHistory(book);
        if (update.job() != null) {
            history.put(update.job());
        } else if (update.task() != null) {
            history.put(update.task());
        } else if (update.nativeUpdate() != null) {
            step.accept(update.nativeUpdate(), history);
        } else if (update.disruption() != null) {
            new Disruptions(book).answer(update.disruption());
        }
        JobRows.note(book);
        tables.tally().set(tally);
    }

    @Override
    public void settle(Moment at) {
        JobBook book = open(at);
        boolean changed = false;
        for (Due due = tables.agenda().poll(at.now());
                due != null;
                due = tables.agenda().poll(at.now())) {
            changed = true;
            switch (due.kind()) {
                case TASK -> new TaskRecords(book).expire(due.id());
                case INSTANCE -> new Instances(book).review(due.id());
                case REQUEST -> new Disruptions(book).forget(due.id());
                case COVERAGE, ROW -> throw new IllegalStateException("A job's agenda holds a " + due.kind());
            }
        }
        JobRecords records = new JobRecords(book);
        if (records.expire() || changed) {
            JobRows.note(book);
        }
        long rulesDue = new JobRules(book).judge();
        if (book.exists() || book.tally.records > 0 || book.tally.deletion != null) {
            book.tally.due =
                    Math.min(rulesDue, Math.min(records.due(), tables.agenda().next()));
            tables.tally().set(book.tally);
        } else {
            JobRows.write(book);
            tables.clear();
        }
    }

    @Override
    public void refresh(Moment at) {
        JobBook book = open(at);
        new Instances(book).reviewAll();
        if (!book.job().type().perNode()) {
            tables.presences().all().keySet().forEach(book::touch);
        }
        JobRows.note(book);
        new JobRules(book).restate();
        tables.tally().set(book.tally);
    }

    @Override
    public void writeRows(Moment at) {
        if (unwritten.stats) {
            JobRows.write(open(at));
        }
    }

    @Override
    public long due() {
        JobTally tally = tables.tally().get();
        return tally == null ? Moment.NEVER : tally.due;
    }

    @Override
    public boolean isEmpty() {
        return tables.tally().get() == null;
    }

    private JobBook open(Moment at) {
        return open(requireNonNull(tables.tally().get()), at);
    }

    private JobBook open(JobTally tally, Moment at) {
        JobBook book = new JobBook(tables, tally, unwritten, policy, at);
        if (tally.format < FormatMigration.CURRENT) {
            FormatMigration.fromVersion1(book);
        }
        return book;
    }
}
