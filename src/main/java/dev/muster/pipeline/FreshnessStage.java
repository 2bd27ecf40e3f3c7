package dev.muster.pipeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.model.Published;
import dev.muster.model.Pulse;
import dev.muster.model.SourceState;
import dev.muster.model.SourcesRow;
import dev.muster.model.Topic;
import dev.muster.rules.Moment;
import dev.muster.rules.Store;
import dev.muster.rules.source.Completeness;
import dev.muster.rules.source.LiveSources;
import dev.muster.state.FreshnessState;
import dev.muster.state.RowTally;
import java.time.Instant;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Writes the {@code sources} row and judges {@code source-stale}, under one key that never ends. */
final class FreshnessStage extends AbstractStreamOperator<Published>
        implements OneInputStreamOperator<Pulse, Published> {
    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 1000;

    private final Wiring wiring;
    private transient KeyedStates states;
    private transient RowOutput rowOutput;
    private transient LiveSources sources;
    private transient Completeness completeness;
    private transient @Nullable Long watermark;
    private transient @Nullable Long vouchedFor;
    private transient boolean ticking;

    FreshnessStage(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        states = new KeyedStates(context.getKeyedStateStore());
        // A sink holds the sources row back, and may have lost the last one with a failure; so each start writes anew.
        rowOutput = RowOutput.open(context.getOperatorStateStore(), wiring.withoutDestination(), this::emit);
        sources = new LiveSources(wiring.liveSources(), wiring.policy(), wiring.live() ? now() : 0);
        completeness = new Completeness();
    }

    @Override
    public void processElement(StreamRecord<Pulse> element) throws Exception {
        Pulse pulse = element.getValue();
        long clock = element.getTimestamp();
        if (wiring.live()) {
            sources.hear(pulse, now());
            completeness.hear(pulse, clock);
            if (!ticking) {
                scheduleTick();
            }
            return;
        }
        Instant end =
                pulse.state() == SourceState.ENDED && pulse.lastHeard() != null ? Instant.ofEpochMilli(clock) : null;
        vouchedFor = end == null ? null : clock;
        act(clock, (state, at) -> at.put(new SourcesRow(pulse.state(), end, pulse.gaps(), end, null)));
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        watermark = mark.getTimestamp() == Long.MAX_VALUE ? null : mark.getTimestamp();
        super.processWatermark(mark);
    }

    private void tick() throws Exception {
        // A restored asOf vouches for no new row, and there is no watermark yet to say otherwise.
        vouchedFor = watermark;
        Long complete = watermark == null ? null : completeness.at(watermark);
        setCurrentKey(Pipeline.ONE_KEY);
        act(
                now(),
                (state, at) -> state.set(
                        sources.judge(requireNonNullElse(state.get(), FreshnessState.INITIAL), complete, at)));
        scheduleTick();
    }

    private void act(long now, BiConsumer<Store.Cell<FreshnessState>, Moment> action) throws Exception {
        CachedStore store = new CachedStore(states);
        Store.Cell<RowTally> stored = store.cell("row-tally", RowTally.class);
        RowTally tally = requireNonNullElseGet(stored.get(), RowTally::new);
        WrittenRows rows = new WrittenRows(store, tally, rowOutput);
        rows.expire(now);
        action.accept(
                store.cell("freshness", FreshnessState.class), new Outlets(() -> now, rows, wiring.policy(), output));
        stored.set(tally);
        store.writeBack();
    }

    private void emit(Published record) {
        output.collect(new StreamRecord<>(record.topic() == Topic.SOURCES ? record.vouchingFor(vouchedFor) : record));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleTick() {
        ticking = true;
        getProcessingTimeService().registerTimer((now() / TICK_MILLIS + 1) * TICK_MILLIS, time -> tick());
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
