package dev.muster.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.input.update.Update;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Store;
import dev.muster.rules.parent.ScheduleLogic;
import dev.muster.rules.sla.SlaLogic;
import dev.muster.rules.source.FreshnessLogic;
import dev.muster.runtime.CachedStore;
import dev.muster.runtime.Epoch;
import dev.muster.runtime.KeyedStates;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.RowEmitter;
import dev.muster.runtime.RowOutput;
import dev.muster.runtime.RuleStateEmitter;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.runtime.FindingSchedule;
import dev.muster.state.runtime.RowTally;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.TrustSpan;
import java.util.function.Consumer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link FreshnessLogic} on the sources' reports and their common watermark, and hands its verdicts to the other
 * stages. It lies before them, so that a stage that stalls cannot hold it up. Its state is under one constant key.
 */
final class FreshnessOperator extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SourceStatus, SerializedRecord> {
    static final OutputTag<Trust> TRUST = new OutputTag<>("trust", CompactType.of(Trust.class));
    static final OutputTag<Addressed> TO_INTAKE = new OutputTag<>("to-intake", CompactType.of(Addressed.class));

    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 1000;

    private final StageConfig stage;
    private final int intakes;

    private transient KeyedStates states;
    private transient RowOutput rowOutput;
    private transient RuleStateEmitter ruleStates;
    private transient FreshnessLogic logic;
    private transient @Nullable Long watermark;
    private transient boolean heard;

    /** The watermark that a sink must have before it writes the next {@code sources} record. */
    private transient @Nullable Long asOf;

    /** @param intakes how many subtasks {@link Intake} has at most */
    FreshnessOperator(StageConfig stage, int intakes) {
        this.stage = stage;
        this.intakes = intakes;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        states = new KeyedStates(context.getKeyedStateStore());
        Epoch epoch =
                new Epoch(context.getOperatorStateStore(), getRuntimeContext(), stage.epoch(), StateFallback.none());
        // A failure can lose the last sources row, which sinks delay. With no destination, a restore rewrites it.
        rowOutput = new RowOutput(stage.withoutDestination(), epoch, this::emit);
    }

    @Override
    public void open() throws Exception {
        super.open();
        ruleStates = new RuleStateEmitter(new FindingSchedule());
        FreshnessState restored = requireNonNullElse(stored(store()).get(), FreshnessState.INITIAL);
        logic = new FreshnessLogic(Math.max(1, stage.liveSources()), stage.policy(), restored, now());
        if (stage.live()) {
            scheduleTick();
        }
    }

    @Override
    public void processElement(StreamRecord<SourceStatus> element) throws Exception {
        SourceStatus status = element.getValue();
        long clock = element.getTimestamp();
        heard = true;
        logic.hear(status, clock, now(), this::send);
        if (stage.live()) {
            send(logic.trust(now()));
        } else {
            asOf = status.state() == SourceState.ENDED && status.lastHeard() != null ? clock : null;
            write(clock, context -> logic.describeReplay(status, clock, context));
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (watermark == null && stage.live()) {
            // The restored rows go before the first watermark, or the Reconciler would delete them.
            write(now(), context -> {
                context.rows().repeatExpiringKeys();
                logic.restate(context);
            });
        }
        // Flink's final watermark says that the input has ended, not that all time has passed.
        if (mark.getTimestamp() != Long.MAX_VALUE) {
            watermark = mark.getTimestamp();
            logic.advance(mark.getTimestamp(), this::send);
        }
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        rowOutput.storeEpoch();
        if (heard || stage.live()) {
            CachedStore store = store();
            stored(store).set(logic.snapshot());
            store.writeBack();
        }
    }

    private void tick() throws Exception {
        // Before the first watermark the row repeats the restored asOf, and need not wait for any other row.
        asOf = watermark;
        Trust trust = logic.trust(now());
        write(trust.judgedAt(), context -> ruleStates.judge(context.now(), () -> logic.judge(trust, context)));
        send(trust);
        scheduleTick();
    }

    private void send(TrustSpan span) {
        output.collect(OperatorContext.TO_SCHEDULES, new StreamRecord<>(ScheduleLogic.event(span)));
        SlaLogic.events(span).forEach(event -> output.collect(OperatorContext.TO_SLA, new StreamRecord<>(event)));
    }

    private void send(Trust trust) {
        output.collect(TRUST, new StreamRecord<>(trust));
        for (int index = 0; index < intakes; index++) {
            output.collect(
                    TO_INTAKE, new StreamRecord<>(Addressed.toSubtask(index, Update.of(trust)), trust.judgedAt()));
        }
    }

    private void write(long now, Consumer<OperatorContext> action) throws Exception {
        CachedStore store = store();
        Store.Cell<RowTally> stored = store.cell("row-tally", RowTally.class);
        RowTally tally = requireNonNullElseGet(stored.get(), RowTally::new);
        RowEmitter rows = new RowEmitter(store, tally, rowOutput);
        rows.expire(now);
        OperatorContext context = new OperatorContext(() -> now, rows, ruleStates, stage.policy(), output);
        action.accept(context);
        context.writeRuleStates();
        stored.set(tally);
        store.writeBack();
    }

    private CachedStore store() {
        setCurrentKey(Pipeline.ONE_KEY);
        return new CachedStore(states);
    }

    private static Store.Cell<FreshnessState> stored(Store store) {
        return store.cell("freshness", FreshnessState.class);
    }

    private void emit(SerializedRecord record) {
        output.collect(new StreamRecord<>(record.streamName() == StreamName.SOURCES ? record.withAsOf(asOf) : record));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleTick() {
        getProcessingTimeService().registerTimer((now() / TICK_MILLIS + 1) * TICK_MILLIS, time -> tick());
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
