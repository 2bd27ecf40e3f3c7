package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ParentRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Counts;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.Rankings;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Rules;
import dev.muster.rules.Store;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Ranking;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.OutcomeTally;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ParentTally;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rolls up the children of a periodic or dispatching job, or of a job set, and judges its rules.
 *
 * <p>Its state ends a retention after the last outcome, once no child is left and no job of its own launches more.
 */
public final class ParentLogic implements KeyedLogic<ParentEvent> {
    private static final List<ParentRule> RULES = Rules.of(ParentRule.class);

    private final Policy policy;
    private final Store.Cell<ParentTally> stored;
    private final Store.Table<String, Child> children;
    private boolean dirtyRows;

    public ParentLogic(Store store, Policy policy) {
        this.policy = policy;
        this.stored = store.cell("tally", ParentTally.class);
        this.children = store.table("children", String.class, Child.class);
    }

    @Override
    public void apply(ParentEvent event, RuleContext context) {
        ParentTally tally = stored.get();
        if (tally == null) {
            // Any job might be a parent, so each one reports; most never have a child.
            if (event.child() == null
                    && event.standing() != ParentEvent.Standing.LAUNCHING
                    && event.watch() != ParentEvent.Watch.SUSPENDED) {
                return;
            }
            tally = new ParentTally();
            tally.id = event.parent();
        }
        if (event.childId() != null) {
            change(tally, event.childId(), event.child(), context);
        } else if (event.watch() != null) {
            OverdueRule.follow(tally, event.watch(), context);
        } else {
            tally.launching = event.standing() == ParentEvent.Standing.LAUNCHING;
            OverdueRule.follow(tally, tally.launching ? event.schedule() : null, context.now());
            tally.meta = requireNonNullElse(event.meta(), Map.of());
            tally.grandparent = event.grandparent();
            if (event.standing() == ParentEvent.Standing.WITHDRAWN) {
                tally.withdrawn = context.now();
            }
        }
        dirtyRows = true;
        stored.set(tally);
    }

    private void change(ParentTally tally, String id, @Nullable Child reported, RuleContext context) {
        Child before = children.get(id);
        Child after = reported == null ? null : FailedChildren.dated(before, reported, context.now());
        children.set(id, after);
        OverdueRule.follow(tally, before, reported, context.now());
        if (before != null) {
            count(tally, id, before, -1, after == null);
        }
        if (after != null) {
            count(tally, id, after, 1, false);
            tally.alerts |= after.alerts();
            FailedChildren.follow(tally, before, after);
        }
        Child last = after != null ? after : before;
        if (last != null) {
            tally.lastActive = Math.max(
                    tally.lastActive,
                    last.ended() == null ? context.now() : last.ended().toEpochMilli());
        }
        tally.outcomes.replaceAll((outcome, sum) ->
                new OutcomeTally(Rankings.refill(sum.known(), () -> marks(outcome)), sum.gone(), sum.lastGone()));
        TimedId failure = Outcomes.last(tally, Outcome.FAILED);
        if (after != null && (failure == null || failure.id().equals(id))) {
            tally.childMeta = after.meta();
        }
    }

    /** Adds a child to the tallies or subtracts it. The outcome of a child that is {@code gone} stays in the totals. */
    private static void count(ParentTally tally, String id, Child child, int sign, boolean gone) {
        if (child.outcome() == null) {
            tally.running += sign * Counts.one(child.placed());
            tally.pending += sign * Counts.one(!child.placed());
            return;
        }
        OutcomeTally sum = Outcomes.sum(tally, child.outcome());
        TimedId mark = new TimedId(requireNonNull(child.ended()), id);
        Ranking known = sign > 0 ? Rankings.add(sum.known(), mark) : Rankings.remove(sum.known(), mark);
        tally.outcomes.put(
                child.outcome(),
                new OutcomeTally(
                        known,
                        sum.gone() + Counts.one(gone),
                        gone ? Outcomes.later(mark, sum.lastGone()) : sum.lastGone()));
    }

    private Stream<TimedId> marks(Outcome outcome) {
        return children.all().entrySet().stream()
                .filter(child -> child.getValue().outcome() == outcome)
                .map(child -> new TimedId(requireNonNull(child.getValue().ended()), child.getKey()));
    }

    @Override
    public void writeRows(RuleContext context) {
        ParentTally tally = stored.get();
        if (dirtyRows && tally != null) {
            write(tally, context);
        }
        dirtyRows = false;
    }

    private void write(ParentTally tally, RuleContext context) {
        JobId id = requireNonNull(tally.id);
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        TimedId failure = Outcomes.last(tally, Outcome.FAILED);
        context.put(ParentRowBuilder.builder()
                .namespace(id.namespace())
                .parent(id.job())
                .pending(tally.pending)
                .running(tally.running)
                .succeeded(Outcomes.total(tally, Outcome.SUCCEEDED))
                .failed(Outcomes.total(tally, Outcome.FAILED))
                .cancelled(Outcomes.total(tally, Outcome.CANCELLED))
                .lastSuccess(success == null ? null : success.time())
                .lastFailure(failure == null ? null : failure.time())
                .overdueSince(tally.overdueSince == null ? null : Instant.ofEpochMilli(tally.overdueSince))
                .metaMatches(policy.metaMatches(ParentRule.meta(tally)))
                .build());
    }

    @Override
    public void settle(RuleContext context) {
        ParentTally tally = stored.get();
        if (tally == null) {
            return;
        }
        JobId id = requireNonNull(tally.id);
        Long overdueSince = tally.overdueSince;
        tally.due = FailedChildren.judge(tally, children, policy, context);
        for (ParentRule rule : RULES) {
            tally.due = Math.min(tally.due, rule.judge(tally, policy, context));
        }
        dirtyRows |= !Objects.equals(overdueSince, tally.overdueSince);
        if (!tally.launching && children.isEmpty()) {
            tally.due = ViolationLifecycle.sooner(
                    tally.due, tally.lastActive + policy.retention().toMillis(), context);
            if (tally.due == RuleContext.NEVER && tally.batchFailed == null) {
                context.remove(StreamName.PARENT_STATS, List.of(id.namespace(), id.job()));
                stored.set(null);
                return;
            }
        }
        stored.set(tally);
    }

    @Override
    public void refresh(RuleContext context) {
        ParentTally tally = requireNonNull(stored.get());
        tally.meta = policy.metaKeys().retain(tally.meta);
        tally.childMeta = policy.metaKeys().retain(tally.childMeta);
        stored.set(tally);
        dirtyRows = true;
        ViolationLifecycle.restate(tally.batchFailed, context);
        tally.episodes.values().forEach(episode -> ViolationLifecycle.restate(episode, context));
    }

    @Override
    public long due() {
        ParentTally tally = stored.get();
        return tally == null ? RuleContext.NEVER : tally.due;
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null;
    }
}
