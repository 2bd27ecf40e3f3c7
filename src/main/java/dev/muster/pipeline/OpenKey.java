package dev.muster.pipeline;

import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Store;
import dev.muster.state.Progress;

/**
 * One key of a stage while its state is cached. It runs the key's ledger in clock order.
 *
 * <p>An instant is settled when a later event is applied or when the watermark reaches it, whichever comes first. Both
 * give the same result, so a replay repeats at any speed.
 */
class OpenKey<E> {
    /** A row's changes are merged only within one such span of clock time. */
    private static final long MERGE_MILLIS = 1000;

    final String name;
    final Progress progress;

    /** The watermark for which the stage has queued it. */
    long queuedFor = Moment.NEVER;

    /** Whether the stage has listed it among those that may hold rows back. */
    boolean listed;

    private final CachedStore store;
    private final Store.Cell<Progress> stored;
    private final WrittenRows rows;
    private final Ledger<E> ledger;
    private final Moment moment;
    private boolean stale;
    private boolean holdsRows;

    OpenKey(String name, Stage<E, ?> stage) {
        this.name = name;
        this.store = stage.newStore();
        this.stored = store.cell(Stage.PROGRESS, Progress.class);
        Progress known = stored.get();
        if (known == null) {
            store.assumeBlank();
        }
        this.progress = requireNonNullElseGet(known, Progress::new);
        this.rows = new WrittenRows(store, progress.rows, stage.press());
        this.ledger = stage.ledger(store);
        this.moment = stage.outlets(() -> progress.clock, rows);
    }

    /** Has the key refreshed when its clock next moves, because it was restored. */
    final void markStale() {
        stale = true;
    }

    final void apply(E event, long clock) {
        moveTo(clock);
        ledger.apply(event, moment);
        progress.unsettled = true;
        holdsRows = true;
    }

    /** Does all that this watermark allows. */
    void advance(long watermark) throws Exception {
        if (stale) {
            moveTo(watermark);
        }
        settleThrough(watermark);
    }

    /** The watermark at which an event that has arrived can take its next step. */
    long nextStep() {
        return progress.unsettled ? progress.clock : Moment.NEVER;
    }

    /** When time alone will next change anything. */
    final long deadline() {
        return Math.min(ledger.due(), progress.rows.due);
    }

    final boolean holdsRows() {
        return holdsRows;
    }

    final void writeRows() {
        if (holdsRows) {
            holdsRows = false;
            ledger.writeRows(moment);
        }
    }

    /** Settles all that is due before this time, and makes it the key's present unless that is later already. */
    private void moveTo(long clock) {
        settleThrough(clock - 1);
        setClock(clock);
        if (stale) {
            stale = false;
            if (!ledger.isEmpty()) {
                ledger.refresh(moment);
                progress.unsettled = true;
                holdsRows = true;
            }
        }
    }

    private void settleThrough(long time) {
        while (true) {
            long judged = progress.unsettled ? progress.clock : ledger.due();
            long next = Math.min(judged, progress.rows.due);
            if (next > time) {
                return;
            }
            setClock(next);
            rows.expire(progress.clock);
            if (judged == next) {
                progress.unsettled = false;
                ledger.settle(moment);
                holdsRows = true;
            }
        }
    }

    private void setClock(long clock) {
        if (clock > progress.clock) {
            if (clock / MERGE_MILLIS != progress.clock / MERGE_MILLIS) {
                writeRows();
            }
            progress.clock = clock;
        }
    }

    /** Hands the key's state to the backend, or removes it if the key has ended. */
    void close(long watermark, KeyTimer timer) throws Exception {
        writeRows();
        long wake = Math.min(nextStep(), deadline());
        boolean idle = wake == Moment.NEVER && ledger.isEmpty();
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
