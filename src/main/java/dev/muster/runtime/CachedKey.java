package dev.muster.runtime;

import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.runtime.Progress;
import dev.muster.state.runtime.RowTally;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * One key of a {@link MiniBatchOperator} while its state is in memory. It calls the key's logic in clock order, and
 * keeps the key's one event-time timer. The key must be the state backend's current one at every call that changes it.
 *
 * <p>The rules are judged once per instant of clock time, after all its events: the instant is then <em>settled</em>.
 * That happens when a later event is applied or when the watermark reaches the instant, whichever comes first. Both give
 * the same result, so a replay has the same violations at any speed.
 */
final class CachedKey<E> {

    /**
     * What the keys of one operator share.
     *
     * @param bufferedEvents null if events are applied on arrival
     * @param restoredLogic for the first load of a key after a restore
     * @param live whether findings fall due with the clock. A replay renders them only at barriers and at its end
     */
    record Resources<E>(
            KeyedStates states,
            @Nullable MapState<Long, List<E>> bufferedEvents,
            InternalTimerService<VoidNamespace> timers,
            RowOutput rowOutput,
            Output<?> sideOutputs,
            MiniBatchOperator.LogicFactory<E> logic,
            MiniBatchOperator.LogicFactory<E> restoredLogic,
            Policy policy,
            boolean live) {

        /** Registers every state with Flink, so that one that cannot be restored stops the start. */
        void registerStates() {
            CachedStore store = new CachedStore(states);
            store.cell(KeyedStates.PROGRESS, Progress.class);
            var unused = new RowEmitter(store, new RowTally(), rowOutput);
            logic.create(store, policy);
        }
    }

    private final String name;
    private final InternalTimerService<VoidNamespace> timers;
    private final CachedStore store;
    private final Store.Cell<Progress> storedProgress;
    private final Progress progress;
    private final @Nullable ReorderBuffer<E> buffer;
    private final RowEmitter rows;
    private final RuleStateEmitter ruleStates;
    private final KeyedLogic<E> logic;
    private final OperatorContext context;
    private final boolean live;
    private boolean needsRefresh;
    private int size;

    /** @param restored whether this is its first use after a restore, which may have changed settings or output */
    CachedKey(String name, Resources<E> resources, boolean restored) {
        this.name = name;
        timers = resources.timers();
        live = resources.live();
        store = new CachedStore(resources.states());
        storedProgress = store.cell(KeyedStates.PROGRESS, Progress.class);
        Progress stored = storedProgress.get();
        if (stored == null) {
            store.assumeEmpty();
        }
        progress = requireNonNullElseGet(stored, Progress::new);
        buffer = resources.bufferedEvents() == null ? null : new ReorderBuffer<>(resources.bufferedEvents(), progress);
        rows = new RowEmitter(store, progress.rows, resources.rowOutput());
        logic = (restored ? resources.restoredLogic() : resources.logic()).create(store, resources.policy());
        ruleStates = new RuleStateEmitter(progress.findings);
        context = new OperatorContext(
                () -> progress.clock, rows, ruleStates, resources.policy(), resources.sideOutputs());
        needsRefresh = restored;
        if (restored) {
            // A stop with --drain fires the timer that the state still records, so it has to be set again.
            cancelTimer();
        }
    }

    String name() {
        return name;
    }

    /** Buffers an event if the stage reorders, and otherwise applies it. */
    void accept(StreamRecord<E> record, long watermark) {
        E event = record.getValue();
        if (buffer != null) {
            buffer.add(event);
        } else if (logic.advancesClock(event) || (watermark == Long.MIN_VALUE && progress.clock == 0)) {
            apply(event, record.getTimestamp());
        } else {
            apply(event, Math.min(record.getTimestamp(), Math.max(watermark, 0) + 1));
        }
    }

    /**
     * Does what this watermark allows, and writes the rows that have changed.
     *
     * @return false if it has stopped at the limit, with buffered events still due
     */
    boolean advance(long watermark, int maxEvents) throws Exception {
        for (int applied = 0; buffer != null && applied < maxEvents && isDue(watermark); applied++) {
            long clock = buffer.next();
            apply(buffer.take(), clock);
        }
        boolean done = !isDue(watermark);
        if (done) {
            settleThrough(watermark);
        }
        writeRows();
        rows.setRepeating(false);
        if (needsRefresh) {
            refresh(watermark);
            return advance(watermark, maxEvents);
        }
        return done;
    }

    /** Whether its rules have changed since their findings were last rendered. */
    boolean hasOutdatedFindings() {
        return progress.findings.due != RuleContext.NEVER;
    }

    /** Writes the outdated findings of a replay, once it has {@link #advance}d. Returns false if it is unsettled. */
    boolean renderFindings(long watermark) {
        if (progress.unsettled) {
            return false;
        }
        progress.clock = Math.max(progress.clock, watermark);
        ruleStates.render(() -> logic.settle(context));
        writeRows();
        return true;
    }

    private void writeRows() {
        logic.writeRows(context);
        context.writeRuleStates();
    }

    private boolean isDue(long watermark) {
        return buffer != null && buffer.next() - 1 <= watermark;
    }

    /** The lowest watermark at which it can apply a buffered event or settle an applied one. */
    long nextStep() {
        long buffered = buffer == null ? RuleContext.NEVER : buffer.next();
        return Math.min(
                progress.unsettled ? progress.clock : RuleContext.NEVER,
                buffered == RuleContext.NEVER ? buffered : buffered - 1);
    }

    /** The state entries and events that it has taken into memory, as of the last {@link #growth}. */
    int size() {
        return size;
    }

    /** How much its size has grown since the last call. */
    int growth() {
        int before = size;
        size = store.entries() + (buffer == null ? 0 : buffer.arrivals());
        return size - before;
    }

    /** Sets the timer for the next deadline of a rule or expiry of a row. */
    void setTimer() {
        setTimer(deadline());
    }

    void timerFired() {
        progress.timer = RuleContext.NEVER;
    }

    /**
     * Writes the key's changes to the backend, or removes its state if it has ended.
     *
     * @return whether it has ended, after which the object is not used
     */
    boolean writeBack(long watermark) throws Exception {
        if (buffer != null) {
            buffer.writeBack();
        }
        long wake = Math.min(nextStep(), deadline());
        boolean idle = wake == RuleContext.NEVER && logic.isEmpty();
        boolean ended = idle && rows.neededUntil() <= watermark;
        // An archived key gets its exact timer, since a spurious firing would unpack it.
        if (ended || logic.archive(context)) {
            cancelTimer();
        }
        if (!ended) {
            setTimer(idle ? rows.neededUntil() : wake);
        }
        storedProgress.set(ended ? null : progress);
        store.writeBack();
        return ended;
    }

    private void apply(E event, long clock) {
        settleThrough(clock - 1);
        progress.clock = Math.max(progress.clock, clock);
        if (needsRefresh) {
            refresh(clock);
        }
        logic.apply(event, context);
        progress.unsettled = true;
    }

    private void refresh(long clock) {
        needsRefresh = false;
        progress.clock = Math.max(progress.clock, clock);
        rows.repeatExpiringKeys();
        if (!logic.isEmpty()) {
            rows.setRepeating(true);
            logic.refresh(context);
            progress.unsettled = true;
        }
    }

    private void settleThrough(long time) {
        while (true) {
            long toSettle = progress.unsettled ? progress.clock : due();
            long next = Math.min(toSettle, progress.rows.due);
            if (next > time) {
                return;
            }
            progress.clock = Math.max(progress.clock, next);
            rows.expire(progress.clock);
            if (toSettle == next) {
                progress.unsettled = false;
                if (live) {
                    ruleStates.judge(progress.clock, () -> logic.settle(context));
                } else {
                    logic.settle(context);
                }
                if (hasOutdatedFindings() && !logic.mayHaveFindings()) {
                    progress.findings.due = RuleContext.NEVER;
                }
            }
        }
    }

    private long due() {
        return live ? Math.min(logic.due(), progress.findings.due) : logic.due();
    }

    /** Nothing is due before an instant that waits to be settled. A timer for an earlier time would fire for ever. */
    private long deadline() {
        long due = progress.unsettled ? Math.max(due(), progress.clock) : due();
        return Math.min(due, progress.rows.due);
    }

    /** Only ever moves the timer earlier: a spurious firing is cheaper than moving it at every update. */
    private void setTimer(long time) {
        if (time < progress.timer) {
            cancelTimer();
            timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
            progress.timer = time;
        }
    }

    private void cancelTimer() {
        if (progress.timer != RuleContext.NEVER) {
            timers.deleteEventTimeTimer(VoidNamespace.INSTANCE, progress.timer);
            progress.timer = RuleContext.NEVER;
        }
    }
}
