package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.JournalEntry.Kind;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ParentEventBuilder;
import dev.muster.state.parent.ScheduleEvent;
import dev.muster.state.parent.ScheduleEventBuilder;
import dev.muster.state.parent.SourceOutage;
import dev.muster.state.source.TrustSpan;

/**
 * Suspends the {@code overdue} rule of every periodic job for the time in which the sources cannot be trusted, so that an
 * unseen launch is not taken for a missed one. It enters that time in the journal, so that a replay does the same.
 */
public final class ScheduleLogic implements KeyedLogic<ScheduleEvent> {
    private final Store.Cell<SourceOutage> stored;
    private final Store.Table<String, JobId> parents;

    public ScheduleLogic(Store store) {
        stored = store.cell("sight", SourceOutage.class);
        parents = store.table("scheduled", String.class, JobId.class);
    }

    public static ScheduleEvent event(TrustSpan span) {
        return ScheduleEventBuilder.builder().clock(span.from()).trust(span).build();
    }

    @Override
    public void apply(ScheduleEvent event, RuleContext context) {
        SourceOutage outage = requireNonNullElseGet(stored.get(), SourceOutage::new);
        JobId parent = event.parent();
        if (parent != null) {
            parents.set(parent.key(), event.scheduled() ? parent : null);
            if (event.scheduled() && outage.suspended) {
                send(parent, ParentEvent.Watch.SUSPENDED, context);
            }
        } else {
            TrustSpan span = requireNonNull(event.trust());
            outage.trustedUntil = span.until();
            outage.lost |= span.lost();
            stored.set(outage);
        }
    }

    @Override
    public void settle(RuleContext context) {
        SourceOutage outage = stored.get();
        if (outage == null) {
            return;
        }
        boolean trusted = outage.trustedUntil > context.now();
        if (!trusted && !outage.suspended) {
            broadcast(ParentEvent.Watch.SUSPENDED, context);
            context.journal(JournalEntry.of(Kind.BLIND));
        } else if (trusted && (outage.suspended || outage.lost)) {
            broadcast(outage.lost ? ParentEvent.Watch.RESTARTED : ParentEvent.Watch.RESUMED, context);
            context.journal(JournalEntry.of(outage.lost ? Kind.TRUSTED_AFTER_LOSS : Kind.TRUSTED));
            outage.lost = false;
        }
        outage.suspended = !trusted;
        stored.set(outage.trustedUntil == RuleContext.NEVER ? null : outage);
    }

    @Override
    public long due() {
        SourceOutage outage = stored.get();
        return outage == null || outage.suspended ? RuleContext.NEVER : outage.trustedUntil;
    }

    private void broadcast(ParentEvent.Watch watch, RuleContext context) {
        parents.all().values().forEach(parent -> send(parent, watch, context));
    }

    private static void send(JobId parent, ParentEvent.Watch watch, RuleContext context) {
        context.send(ParentEventBuilder.builder()
                .clock(context.now())
                .parent(parent)
                .watch(watch)
                .build());
    }

    @Override
    public void refresh(RuleContext context) {
        SourceOutage outage = stored.get();
        if (outage != null && outage.suspended) {
            context.journal(JournalEntry.of(Kind.BLIND).asCarried());
        }
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null && parents.isEmpty();
    }
}
