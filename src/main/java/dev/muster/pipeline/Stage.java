package dev.muster.pipeline;

import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Store;
import dev.muster.state.Progress;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Runs a ledger in clock order, with one event-time timer per key.
 *
 * <p>An instant is settled when a later event is applied or when the watermark reaches it, whichever comes first. Both
 * give the same result, so a replay repeats at any speed.
 */
abstract class Stage<E> extends KeyedProcessFunction<String, E, RowChange> {
    private static final long serialVersionUID = 1L;

    /** How often a live key checks whether it has been restored, and so may be under other settings. */
    private static final long RESTORE_CHECK_MILLIS = 20_000;

    final Wiring wiring;

    private transient Ledger<E> ledger;
    private transient ValueState<Progress> stored;
    private transient long incarnation;

    Stage(Wiring wiring) {
        this.wiring = wiring;
    }

    abstract Ledger<E> ledger(Store store);

    /** Applies the event, or keeps it for {@link #catchUp}. */
    abstract void accept(E event, Turn turn) throws Exception;

    /** Applies the events that have waited for this watermark. */
    void catchUp(long watermark, Turn turn) throws Exception {}

    @Override
    public void open(OpenContext context) throws Exception {
        ledger = ledger(new KeyedStore(getRuntimeContext()));
        stored = getRuntimeContext().getState(new ValueStateDescriptor<>("progress", Progress.class));
        incarnation = ThreadLocalRandom.current().nextLong();
    }

    @Override
    public final void processElement(E event, Context context, Collector<RowChange> out) throws Exception {
        Progress progress = stored.value();
        if (progress == null) {
            progress = new Progress();
            progress.incarnation = incarnation;
            scheduleRestoreCheck(context.timerService());
        }
        Turn turn = new Turn(progress, context, out);
        accept(event, turn);
        turn.finish();
    }

    @Override
    public final void onTimer(long time, OnTimerContext context, Collector<RowChange> out) throws Exception {
        Progress progress = stored.value();
        if (progress == null) {
            return;
        }
        Turn turn = new Turn(progress, context, out);
        long watermark = context.timerService().currentWatermark();
        if (context.timeDomain() == TimeDomain.PROCESSING_TIME) {
            scheduleRestoreCheck(context.timerService());
            if (progress.incarnation == incarnation || watermark == Long.MIN_VALUE || watermark == Long.MAX_VALUE) {
                return;
            }
            turn.moveTo(watermark + 1);
        } else {
            progress.timer = Moment.NEVER;
            // Flink's final watermark says that the input has ended, not that all time has passed.
            if (watermark == Long.MAX_VALUE) {
                stored.update(progress);
                return;
            }
            catchUp(watermark, turn);
            turn.settleThrough(watermark);
        }
        turn.finish();
    }

    private void scheduleRestoreCheck(TimerService timers) {
        if (wiring.live()) {
            timers.registerProcessingTimeTimer(
                    (timers.currentProcessingTime() / RESTORE_CHECK_MILLIS + 1) * RESTORE_CHECK_MILLIS);
        }
    }

    /** The work on one key for one element or timer. */
    final class Turn {
        final Progress progress;
        final Context context;
        private final Collector<RowChange> out;

        private Turn(Progress progress, Context context, Collector<RowChange> out) {
            this.progress = progress;
            this.context = context;
            this.out = out;
        }

        void apply(E event, long clock) {
            moveTo(clock);
            ledger.apply(event, moment());
            progress.unsettled = true;
        }

        /** Settles all that is due before this time, and makes it the key's present unless that is later already. */
        private void moveTo(long clock) {
            settleThrough(clock - 1);
            progress.clock = Math.max(progress.clock, clock);
            if (progress.incarnation != incarnation) {
                progress.incarnation = incarnation;
                scheduleRestoreCheck(context.timerService());
                if (!ledger.isEmpty()) {
                    ledger.refresh(moment());
                    progress.unsettled = true;
                }
            }
        }

        private void settleThrough(long time) {
            for (long next = next(); next <= time; next = next()) {
                progress.clock = Math.max(progress.clock, next);
                progress.unsettled = false;
                ledger.settle(moment());
            }
        }

        private long next() {
            return progress.unsettled ? progress.clock : ledger.due();
        }

        private Moment moment() {
            return new Outlets(progress.clock, wiring, out, context);
        }

        private void finish() throws IOException {
            long wake = Math.min(next(), progress.waiting == Moment.NEVER ? Moment.NEVER : progress.waiting - 1);
            boolean ended = wake == Moment.NEVER && ledger.isEmpty();
            // A timer that is too early stays: firing for nothing is cheaper than moving it at every update.
            if (wake < progress.timer || ended) {
                if (progress.timer != Moment.NEVER) {
                    context.timerService().deleteEventTimeTimer(progress.timer);
                }
                if (!ended) {
                    context.timerService().registerEventTimeTimer(wake);
                }
                progress.timer = wake;
            }
            if (ended) {
                stored.clear();
            } else {
                stored.update(progress);
            }
        }
    }
}
