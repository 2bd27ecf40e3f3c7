package dev.muster.runtime;

import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.Progress;

/**
 * One key of a stage while its state is cached. It runs the key's ledger in clock order.
 *
 * <p>An instant is settled when a later event is applied or when the watermark reaches it, whichever comes first. Both
 * give the same result, so a replay repeats at any speed.
 */
class CachedKey<E> {

    final String name;
    final Progress progress;

    /** The watermark for which the stage has queued it. */
    long queuedFor = RuleContext.NEVER;

    /** Its {@link #weight} as the stage last counted it. */
    int counted;

    private final CachedStore store;
    private final Store.Cell<Progress> stored;
    private final RowEmitter rows;
    private final KeyedLogic<E> logic;
    private final RuleContext context;
    private boolean stale;

    CachedKey(String name, MiniBatchOperator<E, ?> stage) {
        this.name = name;
        this.store = stage.newStore();
        this.stored = store.cell(MiniBatchOperator.PROGRESS, Progress.class);
        Progress known = stored.get();
        if (known == null) {
            store.assumeBlank();
        }
        this.progress = requireNonNullElseGet(known, Progress::new);
        this.rows = new RowEmitter(store, progress.rows, stage.rowOutput());
        this.logic = stage.logic(store);
        this.context = stage.context(() -> progress.clock, rows);
    }

    /** Has the key refreshed at its next event or advance, because it was restored. */
    final void markStale() {
        stale = true;
    }

    final void apply(E event, long clock) {
        settleThrough(clock - 1);
        progress.clock = Math.max(progress.clock, clock);
        if (stale) {
            refresh(clock);
        }
        logic.apply(event, context);
        progress.unsettled = true;
    }

    /** Does all that this watermark allows, and writes the rows that have changed. */
    void advance(long watermark) throws Exception {
        settleThrough(watermark);
        logic.writeRows(context);
        if (stale) {
            refresh(watermark);
            advance(watermark);
        }
    }

    /** The watermark at which an event that has arrived can take its next step. */
    long nextStep() {
        return progress.unsettled ? progress.clock : RuleContext.NEVER;
    }

    /** How many entries and events it has taken into memory. */
    int weight() {
        return store.entries();
    }

    /** When time alone will next change anything. */
    final long deadline() {
        return Math.min(logic.due(), progress.rows.due);
    }

    private void refresh(long clock) {
        stale = false;
        progress.clock = Math.max(progress.clock, clock);
        if (!logic.isEmpty()) {
            logic.refresh(context);
            progress.unsettled = true;
        }
    }

    private void settleThrough(long time) {
        while (true) {
            long judged = progress.unsettled ? progress.clock : logic.due();
            long next = Math.min(judged, progress.rows.due);
            if (next > time) {
                return;
            }
            progress.clock = Math.max(progress.clock, next);
            rows.expire(progress.clock);
            if (judged == next) {
                progress.unsettled = false;
                logic.settle(context);
            }
        }
    }

    /** Hands the key's state to the backend, or removes it if the key has ended. */
    void close(long watermark, KeyTimer timer) throws Exception {
        long wake = Math.min(nextStep(), deadline());
        boolean idle = wake == RuleContext.NEVER && logic.isEmpty();
        if (idle && rows.floorsEnd() <= watermark) {
            timer.cancel(this);
            stored.set(null);
        } else {
            timer.arm(this, idle ? rows.floorsEnd() : wake);
            stored.set(progress);
        }
        store.writeBack();
    }
}
