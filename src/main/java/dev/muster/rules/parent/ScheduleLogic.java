package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ParentEventBuilder;
import dev.muster.state.parent.ScheduleEvent;
import dev.muster.state.parent.ScheduleEventBuilder;
import dev.muster.state.parent.SourceOutage;

/**
 * Suspends the {@code overdue} rule of every periodic job while a source is disconnected, so that an unseen launch is
 * not taken for a missed one.
 *
 * <p>A disconnected source holds its watermark, which jumps past the missed launches on reconnection. Its status
 * reports carry the held time, so the suspension reaches a parent before those timers fire.
 */
public final class ScheduleLogic implements KeyedLogic<ScheduleEvent> {
    private final Store.Cell<SourceOutage> stored;
    private final Store.Table<String, JobId> parents;

    public ScheduleLogic(Store store) {
        stored = store.cell("sight", SourceOutage.class);
        parents = store.table("scheduled", String.class, JobId.class);
    }

    /** What this stage needs of a source's report. */
    public static ScheduleEvent event(SourceStatus status, long clock) {
        return ScheduleEventBuilder.builder()
                .clock(clock)
                .source(status.source())
                .late(status.state() == SourceState.STALE || status.state() == SourceState.CATCHING_UP)
                .keepsTimes(status.keepsTimes())
                .gaps(status.gaps())
                .build();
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
            return;
        }
        recordStatus(outage, requireNonNull(event.source()), event);
        boolean unreachable = !outage.unreachable.isEmpty();
        if (unreachable && !outage.suspended) {
            broadcast(ParentEvent.Watch.SUSPENDED, context);
        } else if (!unreachable && (outage.suspended || outage.lost)) {
            broadcast(outage.lost ? ParentEvent.Watch.RESTARTED : ParentEvent.Watch.RESUMED, context);
            outage.lost = false;
        }
        outage.suspended = unreachable;
        stored.set(unreachable || !outage.gaps.isEmpty() ? outage : null);
    }

    private static void recordStatus(SourceOutage outage, String source, ScheduleEvent report) {
        boolean gap = report.gaps() > outage.gaps.getOrDefault(source, 0L);
        outage.gaps.compute(source, (unused, last) -> report.gaps() == 0 ? null : report.gaps());
        outage.lost |= gap;
        boolean wasUnreachable = outage.unreachable.remove(source);
        if (report.late() && (wasUnreachable || gap || !report.keepsTimes())) {
            outage.unreachable.add(source);
        }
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

    /** Forgets the unreachable sources, since one removed from the settings would suspend the rule for ever. */
    @Override
    public void refresh(RuleContext context) {
        SourceOutage outage = stored.get();
        if (outage != null) {
            outage.unreachable.clear();
            stored.set(outage);
        }
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null && parents.isEmpty();
    }
}
