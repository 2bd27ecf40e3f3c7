package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.SourceStatus;
import dev.muster.output.row.SourceState;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.JobId;
import dev.muster.state.ParentEvent;
import dev.muster.state.ParentEventBuilder;
import dev.muster.state.ScheduleEvent;
import dev.muster.state.ScheduleEventBuilder;
import dev.muster.state.Sight;

/**
 * Tells each periodic job when Muster cannot see its children, so that {@code overdue} does not take a launch that was
 * not seen for one that did not happen.
 *
 * <p>A source that loses contact holds its clock, and when it is back the clock jumps over the launches in between. Its
 * reports meanwhile carry the time before the jump, so a parent is told to wait before any of its timers fire.
 */
public final class ScheduleLogic implements KeyedLogic<ScheduleEvent> {
    private final Store.Cell<Sight> stored;
    private final Store.Table<String, JobId> parents;

    public ScheduleLogic(Store store) {
        stored = store.cell("sight", Sight.class);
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
        Sight sight = requireNonNullElseGet(stored.get(), Sight::new);
        JobId parent = event.parent();
        if (parent != null) {
            parents.set(parent.key(), event.scheduled() ? parent : null);
            if (event.scheduled() && sight.suspended) {
                tell(parent, ParentEvent.Watch.SUSPENDED, context);
            }
            return;
        }
        hear(sight, requireNonNull(event.source()), event);
        boolean blind = !sight.blind.isEmpty();
        if (blind && !sight.suspended) {
            tellAll(ParentEvent.Watch.SUSPENDED, context);
        } else if (!blind && (sight.suspended || sight.lost)) {
            tellAll(sight.lost ? ParentEvent.Watch.RESTARTED : ParentEvent.Watch.RESUMED, context);
            sight.lost = false;
        }
        sight.suspended = blind;
        stored.set(blind || !sight.gaps.isEmpty() ? sight : null);
    }

    private static void hear(Sight sight, String source, ScheduleEvent report) {
        boolean gap = report.gaps() > sight.gaps.getOrDefault(source, 0L);
        sight.gaps.compute(source, (unused, last) -> report.gaps() == 0 ? null : report.gaps());
        sight.lost |= gap;
        boolean wasBlind = sight.blind.remove(source);
        if (report.late() && (wasBlind || gap || !report.keepsTimes())) {
            sight.blind.add(source);
        }
    }

    private void tellAll(ParentEvent.Watch watch, RuleContext context) {
        parents.all().values().forEach(parent -> tell(parent, watch, context));
    }

    private static void tell(JobId parent, ParentEvent.Watch watch, RuleContext context) {
        context.send(ParentEventBuilder.builder()
                .clock(context.now())
                .parent(parent)
                .watch(watch)
                .build());
    }

    @Override
    public void settle(RuleContext context) {}

    /** A source that was taken out of the settings never reports again, and must not silence the rule for good. */
    @Override
    public void refresh(RuleContext context) {
        Sight sight = stored.get();
        if (sight != null) {
            sight.blind.clear();
            stored.set(sight);
        }
    }

    @Override
    public long due() {
        return RuleContext.NEVER;
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null && parents.isEmpty();
    }
}
