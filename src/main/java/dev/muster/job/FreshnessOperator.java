package dev.muster.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Store;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.source.Completeness;
import dev.muster.rules.source.LiveSources;
import dev.muster.runtime.CachedStore;
import dev.muster.runtime.Epoch;
import dev.muster.runtime.KeyedStates;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.RowEmitter;
import dev.muster.runtime.RowOutput;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.StateFallback;
import dev.muster.state.runtime.RowTally;
import dev.muster.state.source.FreshnessState;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Writes the {@code sources} row and evaluates {@code source-stale}. All its state is under one constant key. */
final class FreshnessOperator extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SourceStatus, SerializedRecord> {
    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 1000;

    private final StageConfig stage;
    private transient KeyedStates states;
    private transient RowOutput rowOutput;
    private transient LiveSources sources;
    private transient Completeness completeness;
    private transient @Nullable Long watermark;
    private transient @Nullable Long asOf;
    private transient boolean ticking;

    FreshnessOperator(StageConfig stage) {
        this.stage = stage;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        states = new KeyedStates(context.getKeyedStateStore());
        Epoch epoch =
                new Epoch(context.getOperatorStateStore(), getRuntimeContext(), stage.epoch(), StateFallback.none());
        // A failure can lose the last sources row, which sinks delay. With no destination, a restore rewrites it.
        rowOutput = new RowOutput(stage.withoutDestination(), epoch, this::emit);
        sources = new LiveSources(stage.liveSources(), stage.policy(), stage.live() ? now() : 0);
        completeness = new Completeness();
    }

    @Override
    public void processElement(StreamRecord<SourceStatus> element) throws Exception {
        SourceStatus sourceStatus = element.getValue();
        long clock = element.getTimestamp();
        if (stage.live()) {
            sources.hear(sourceStatus, now());
            completeness.hear(sourceStatus, clock);
            if (!ticking) {
                scheduleTick();
            }
            return;
        }
        Instant end = sourceStatus.state() == SourceState.ENDED && sourceStatus.lastHeard() != null
                ? Instant.ofEpochMilli(clock)
                : null;
        asOf = end == null ? null : clock;
        act(
                clock,
                (state, context) -> context.put(new SourcesRow(
                        sourceStatus.state(),
                        end,
                        sourceStatus.gaps(),
                        end,
                        null,
                        null,
                        true,
                        stage.policy().omittedNames(List.of()))));
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (watermark == null && stage.live()) {
            restate();
        }
        watermark = mark.getTimestamp() == Long.MAX_VALUE ? null : mark.getTimestamp();
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        rowOutput.storeEpoch();
    }

    /** Emits the restored rows before the first watermark, or {@code LeftoverRemover} would delete them. */
    private void restate() throws Exception {
        setCurrentKey(Pipeline.ONE_KEY);
        act(now(), (state, context) -> {
            context.rows().repeatExpiringKeys();
            ViolationLifecycle.restate(
                    requireNonNullElse(state.get(), FreshnessState.INITIAL).stale(), context);
        });
    }

    private void tick() throws Exception {
        // Before the first watermark the row repeats the restored asOf, and need not wait for any other row.
        asOf = watermark;
        Long complete = watermark == null ? null : completeness.at(watermark);
        setCurrentKey(Pipeline.ONE_KEY);
        act(
                now(),
                (state, context) -> state.set(
                        sources.judge(requireNonNullElse(state.get(), FreshnessState.INITIAL), complete, context)));
        scheduleTick();
    }

    private void act(long now, BiConsumer<Store.Cell<FreshnessState>, OperatorContext> action) throws Exception {
        CachedStore store = new CachedStore(states);
        Store.Cell<RowTally> stored = store.cell("row-tally", RowTally.class);
        RowTally tally = requireNonNullElseGet(stored.get(), RowTally::new);
        RowEmitter rows = new RowEmitter(store, tally, rowOutput);
        rows.expire(now);
        action.accept(
                store.cell("freshness", FreshnessState.class),
                new OperatorContext(() -> now, rows, stage.policy(), output));
        stored.set(tally);
        store.writeBack();
    }

    private void emit(SerializedRecord record) {
        output.collect(new StreamRecord<>(record.streamName() == StreamName.SOURCES ? record.withAsOf(asOf) : record));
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
