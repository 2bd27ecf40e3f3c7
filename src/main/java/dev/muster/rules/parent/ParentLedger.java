package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;

import dev.muster.model.ParentRowBuilder;
import dev.muster.model.Topic;
import dev.muster.rules.Counts;
import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.Rankings;
import dev.muster.rules.Store;
import dev.muster.rules.Watch;
import dev.muster.rules.Words;
import dev.muster.state.Child;
import dev.muster.state.Finding;
import dev.muster.state.JobId;
import dev.muster.state.Mark;
import dev.muster.state.Outcome;
import dev.muster.state.OutcomeTally;
import dev.muster.state.ParentEvent;
import dev.muster.state.ParentTally;
import dev.muster.state.Ranking;
import dev.muster.state.Rule;
import dev.muster.state.Subject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rolls up the children of a periodic or dispatching job, or of a job set, and judges {@code batch-failed} on it.
 *
 * <p>Its state ends a retention after the last outcome, once no child is left and no job of its own launches more.
 */
public final class ParentLedger implements Ledger<ParentEvent> {
    private final Policy policy;
    private final Store.Cell<ParentTally> stored;
    private final Store.Table<String, Child> children;
    private boolean unwritten;

    public ParentLedger(Store store, Policy policy) {
        this.policy = policy;
        this.stored = store.cell("tally", ParentTally.class);
        this.children = store.table("children", String.class, Child.class);
    }

    @Override
    public void apply(ParentEvent event, Moment at) {
        ParentTally tally = stored.get();
        if (tally == null) {
            // Any job might be a parent, so each one reports; most never have a child.
            if (event.child() == null && event.standing() != ParentEvent.Standing.LAUNCHING) {
                return;
            }
            tally = new ParentTally();
            tally.id = event.parent();
        }
        if (event.childId() != null) {
            change(tally, event.childId(), event.child(), at);
        } else {
            tally.launching = event.standing() == ParentEvent.Standing.LAUNCHING;
            if (event.standing() == ParentEvent.Standing.WITHDRAWN) {
                tally.withdrawn = at.now();
            }
        }
        unwritten = true;
        stored.set(tally);
    }

    private void change(ParentTally tally, String id, @Nullable Child after, Moment at) {
        Child before = children.get(id);
        children.set(id, after);
        if (before != null) {
            count(tally, id, before, -1, after == null);
        }
        if (after != null) {
            count(tally, id, after, 1, false);
            tally.alerts |= after.alerts();
        }
        Child last = after != null ? after : before;
        if (last != null) {
            tally.lastActive = Math.max(
                    tally.lastActive,
                    last.ended() == null ? at.now() : last.ended().toEpochMilli());
        }
        tally.outcomes.replaceAll((outcome, sum) ->
                new OutcomeTally(Rankings.refill(sum.known(), () -> marks(outcome)), sum.gone(), sum.lastGone()));
    }

    /** Counts a child in or out. An outcome that leaves with its child stays in the totals; one that is taken back does not. */
    private static void count(ParentTally tally, String id, Child child, int sign, boolean gone) {
        if (child.outcome() == null) {
            tally.running += sign * Counts.one(child.placed());
            tally.pending += sign * Counts.one(!child.placed());
            return;
        }
        OutcomeTally sum = sum(tally, child.outcome());
        Mark mark = new Mark(requireNonNull(child.ended()), id);
        Ranking known = sign > 0 ? Rankings.add(sum.known(), mark) : Rankings.remove(sum.known(), mark);
        tally.outcomes.put(
                child.outcome(),
                new OutcomeTally(
                        known, sum.gone() + Counts.one(gone), gone ? later(mark, sum.lastGone()) : sum.lastGone()));
    }

    private Stream<Mark> marks(Outcome outcome) {
        return children.all().entrySet().stream()
                .filter(child -> child.getValue().outcome() == outcome)
                .map(child -> new Mark(requireNonNull(child.getValue().ended()), child.getKey()));
    }

    @Override
    public void writeRows(Moment at) {
        ParentTally tally = stored.get();
        if (unwritten && tally != null) {
            write(tally, at);
        }
        unwritten = false;
    }

    private static void write(ParentTally tally, Moment at) {
        JobId id = requireNonNull(tally.id);
        Mark success = last(tally, Outcome.SUCCEEDED);
        Mark failure = last(tally, Outcome.FAILED);
        at.put(ParentRowBuilder.builder()
                .namespace(id.namespace())
                .parent(id.job())
                .pending(tally.pending)
                .running(tally.running)
                .succeeded(total(tally, Outcome.SUCCEEDED))
                .failed(total(tally, Outcome.FAILED))
                .cancelled(total(tally, Outcome.CANCELLED))
                .lastSuccess(success == null ? null : success.time())
                .lastFailure(failure == null ? null : failure.time())
                .build());
    }

    @Override
    public void settle(Moment at) {
        ParentTally tally = stored.get();
        if (tally == null) {
            return;
        }
        JobId id = requireNonNull(tally.id);
        tally.due = judge(tally, id, at);
        if (!tally.launching && children.isEmpty()) {
            tally.due = Watch.sooner(
                    tally.due, tally.lastActive + policy.retention().toMillis(), at);
            if (tally.due == Moment.NEVER && tally.batchFailed == null) {
                at.remove(Topic.PARENT_STATS, List.of(id.namespace(), id.job()));
                stored.set(null);
                return;
            }
        }
        stored.set(tally);
    }

    private long judge(ParentTally tally, JobId id, Moment at) {
        Mark failure = last(tally, Outcome.FAILED);
        Mark success = last(tally, Outcome.SUCCEEDED);
        long failed = failure == null ? Long.MIN_VALUE : failure.time().toEpochMilli();
        long forgotten = failed + policy.retention().toMillis();
        boolean failing = tally.alerts
                && failure != null
                && failed > tally.withdrawn
                && at.now() < forgotten
                && (success == null || !success.time().isAfter(failure.time()));
        if (tally.withdrawn == at.now()) {
            tally.batchFailed = Watch.end(tally.batchFailed, at);
        }
        tally.batchFailed = Watch.of(policy, Rule.BATCH_FAILED, Subject.of(id).build())
                .judge(
                        tally.batchFailed,
                        failing,
                        () -> {
                            String since = success == null
                                    ? "none has succeeded yet"
                                    : "the last success was "
                                            + Words.duration(
                                                    at.now() - success.time().toEpochMilli()) + " ago";
                            return Finding.of("Batch job %s of %s failed (%s so far); %s."
                                            .formatted(
                                                    requireNonNull(failure).id(),
                                                    id,
                                                    Words.count(total(tally, Outcome.FAILED), "failure"),
                                                    since))
                                    .build();
                        },
                        at);
        return failing ? Math.min(Watch.due(tally.batchFailed), forgotten) : Watch.due(tally.batchFailed);
    }

    @Override
    public void refresh(Moment at) {
        ParentTally tally = requireNonNull(stored.get());
        unwritten = true;
        Watch.restate(tally.batchFailed, at);
    }

    @Override
    public long due() {
        ParentTally tally = stored.get();
        return tally == null ? Moment.NEVER : tally.due;
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null;
    }

    private static OutcomeTally sum(ParentTally tally, Outcome outcome) {
        return tally.outcomes.getOrDefault(outcome, OutcomeTally.EMPTY);
    }

    private static long total(ParentTally tally, Outcome outcome) {
        OutcomeTally sum = sum(tally, outcome);
        return sum.known().size() + sum.gone();
    }

    private static @Nullable Mark last(ParentTally tally, Outcome outcome) {
        OutcomeTally sum = sum(tally, outcome);
        return later(Rankings.latest(sum.known()), sum.lastGone());
    }

    private static @Nullable Mark later(@Nullable Mark one, @Nullable Mark other) {
        return one == null || (other != null && Rankings.ORDER.compare(other, one) > 0) ? other : one;
    }
}
