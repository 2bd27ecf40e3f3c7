package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.log.SerializedRecord;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.serial.StateFallback;
import dev.muster.state.TimedEvent;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs one stage's {@link KeyedLogic} for each key.
 *
 * <p>Events are collected in a mini-batch and processed key by key, so that a key's state is read once and each of its
 * rows is written once. The batch is processed before every watermark and checkpoint barrier, so neither overtakes a
 * row. That needs an operator, since a Flink function sees neither.
 *
 * <p>One watermark can bring much work: all keys after a restore, or a key's long backlog. A live job does that in
 * steps, and holds the watermark back meanwhile. Between the steps it reads its input, so checkpoints go on.
 *
 * <p>A key's state is loaded into a {@link CachedKey}, which stays in the {@link KeyCache}.
 */
public final class MiniBatchOperator<E> extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<E, SerializedRecord>, Triggerable<String, VoidNamespace> {
    /** Bounds the cache of each subtask, in state entries and buffered events. */
    public static final int MAX_CACHED = 100_000;

    private static final long serialVersionUID = 1L;
    private static final int MAX_BATCH = 20_000;
    /** State entries and events per step. At least a full batch, or the steps could fall behind the input. */
    private static final int MAX_STEP = MAX_BATCH;

    private static final long STEP_PAUSE_MILLIS = 10;
    private static final long LIVE_BATCH_MILLIS = 5;
    private static final long REPLAY_BATCH_MILLIS = 1000;

    /** The write-behind delay of a live job. A longer one merges more writes, but leaves more to write at a barrier. */
    private static final long WRITE_DELAY_MILLIS = 500;

    /** Creates a key's logic over its state. */
    public interface LogicFactory<E> extends Serializable {
        KeyedLogic<E> create(Store store, Policy policy);
    }

    private final StageConfig stage;
    private final MapFunction<E, E> unpacker;
    private final LogicFactory<E> logicFactory;
    /** The type of the events if they go through a {@link ReorderBuffer}. */
    private final @Nullable Class<E> reorderedType;

    private final StageMigration<E> migration;
    private StateFallback<Long> epochFallback = StateFallback.none();

    private transient CachedKey.Resources<E> resources;
    private transient Map<String, List<StreamRecord<E>>> batch;
    private transient int batchSize;
    private transient @Nullable ScheduledFuture<?> batchTimeout;
    private transient KeyCache<E> cache;

    /** The restored keys that have not been loaded yet. Their rules may have been judged under other settings. */
    private transient Set<String> restored;

    /** The keys that have work left before the watermark may pass. */
    private transient Set<String> overdue;

    /** In a replay, the keys whose findings are outdated. */
    private transient Set<String> outdated;

    private transient @Nullable ScheduledFuture<?> nextStep;

    private transient long watermark;
    private transient boolean inputEnded;

    private MiniBatchOperator(
            StageConfig stage,
            MapFunction<E, E> unpacker,
            LogicFactory<E> logicFactory,
            @Nullable Class<E> reorderedType,
            StageMigration<E> migration) {
        this.migration = migration;
        this.stage = stage;
        this.unpacker = unpacker;
        this.logicFactory = logicFactory;
        this.reorderedType = reorderedType;
    }

    /**
     * For a stage with one ordered input: it applies each event on arrival, at the record's timestamp.
     *
     * @param unpacker turns an event from the form in which it waits in the batch into the one that is applied
     */
    public static <E> MiniBatchOperator<E> inArrivalOrder(
            StageConfig stage, MapFunction<E, E> unpacker, LogicFactory<E> logic, StageMigration<E> migration) {
        return new MiniBatchOperator<>(stage, unpacker, logic, null, migration);
    }

    /** For a stage whose inputs race: it applies an event once the watermark shows that no earlier one can come. */
    public static <E extends TimedEvent> MiniBatchOperator<E> inClockOrder(
            StageConfig stage, Class<E> eventType, LogicFactory<E> logic, StageMigration<E> migration) {
        return new MiniBatchOperator<>(stage, event -> event, logic, eventType, migration);
    }

    /** For a stage that a restored snapshot may lack. Its records must go on in the epoch of the other stages. */
    public MiniBatchOperator<E> withEpochFallback(StateFallback<Long> fallback) {
        epochFallback = fallback;
        return this;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        KeyedStateStore keyed = context.getKeyedStateStore();
        Epoch epoch = new Epoch(context.getOperatorStateStore(), getRuntimeContext(), stage.epoch(), epochFallback);
        resources = new CachedKey.Resources<>(
                new KeyedStates(keyed),
                reorderedType == null ? null : ReorderBuffer.state(keyed, reorderedType),
                getInternalTimerService("wake", VoidNamespaceSerializer.INSTANCE, this),
                new RowOutput(stage, epoch, record -> output.collect(new StreamRecord<>(record))),
                output,
                logicFactory,
                context.isRestored() ? migration.restore(getKeyedStateBackend(), keyed, logicFactory) : logicFactory,
                stage.policy(),
                stage.live());
        resources.registerStates();
    }

    @Override
    public void open() throws Exception {
        super.open();
        batch = new LinkedHashMap<>();
        cache = new KeyCache<>(this, name -> new CachedKey<>(name, resources, restored.remove(name)));
        watermark = Long.MIN_VALUE;
        try (Stream<String> keys =
                this.<String>getKeyedStateBackend().getKeys(KeyedStates.PROGRESS, VoidNamespace.INSTANCE)) {
            restored = keys.collect(Collectors.toCollection(HashSet::new));
        }
        overdue = new LinkedHashSet<>(restored);
        outdated = new LinkedHashSet<>();
    }

    @Override
    public void processElement(StreamRecord<E> event) throws Exception {
        // An operator that is chained before this one reuses its record.
        batch.computeIfAbsent((String) getCurrentKey(), unused -> new ArrayList<>())
                .add(event.copy(event.getValue()));
        if (++batchSize == 1) {
            long due = wallClock() + (stage.live() ? LIVE_BATCH_MILLIS : REPLAY_BATCH_MILLIS);
            batchTimeout = getProcessingTimeService().registerTimer(due, time -> processBatch());
        } else if (batchSize >= MAX_BATCH) {
            processBatch();
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (mark.getTimestamp() == Long.MAX_VALUE) {
            finish();
            // Flink's final watermark says that the input has ended, not that all time has passed.
            inputEnded = true;
            super.processWatermark(mark);
            return;
        }
        watermark = mark.getTimestamp();
        if (nextStep == null) {
            // A replay ends with a savepoint, whose barrier must find the work done.
            step(stage.live() ? MAX_STEP : Long.MAX_VALUE);
        }
    }

    /** Works towards the watermark, and either emits it or schedules the next step. */
    private void step(long maxWork) throws Exception {
        nextStep = null;
        processBatch();
        for (String name : cache.due(watermark)) {
            if (!overdue.contains(name)) {
                advance(load(name));
            }
        }
        getTimeServiceManager().orElseThrow().advanceWatermark(new Watermark(watermark));
        for (long work = 0; work < maxWork && !overdue.isEmpty(); ) {
            work += 1 + advance(load(overdue.iterator().next()));
        }
        if (overdue.isEmpty()) {
            super.processWatermark(new Watermark(watermark));
        } else {
            nextStep = getProcessingTimeService().registerTimer(wallClock() + STEP_PAUSE_MILLIS, time -> step(maxWork));
        }
        writeBehind();
    }

    @Override
    public void onEventTime(InternalTimer<String, VoidNamespace> timer) throws Exception {
        // A restored key is left to the steps, since after a long stop all timers are due at once.
        if (!inputEnded && !restored.contains(timer.getKey())) {
            CachedKey<E> key = load(timer.getKey());
            key.timerFired();
            if (!overdue.contains(key.name())) {
                advance(key);
            }
        }
    }

    @Override
    public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) {
        throw new IllegalStateException("A key has no processing-time timers");
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        processBatch();
        renderFindings();
        cache.writeBack(Long.MAX_VALUE, watermark);
        if (onHeap()) {
            // The heap backend snapshots the cached objects asynchronously, so they must not change any more.
            cache.shrinkTo(0, watermark);
        }
        resources.rowOutput().storeEpoch();
    }

    @Override
    public void finish() throws Exception {
        processBatch();
        if (nextStep != null) {
            nextStep.cancel(false);
            step(Long.MAX_VALUE);
        }
        renderFindings();
    }

    /** Nobody reads the findings that a replay races past, so it renders them only here. Any barrier may be its last. */
    private void renderFindings() throws Exception {
        for (Iterator<String> names = outdated.iterator(); names.hasNext(); ) {
            CachedKey<E> key = load(names.next());
            if (key.renderFindings(watermark)) {
                names.remove();
            }
            cache.update(key);
            cache.shrinkTo(MAX_CACHED, watermark);
        }
    }

    private void processBatch() throws Exception {
        if (batchSize == 0) {
            return;
        }
        requireNonNull(batchTimeout).cancel(false);
        for (Map.Entry<String, List<StreamRecord<E>>> events : batch.entrySet()) {
            CachedKey<E> key = load(events.getKey());
            for (StreamRecord<E> event : events.getValue()) {
                key.accept(event.replace(unpacker.map(event.getValue())), watermark);
            }
            advance(key);
        }
        batch = new LinkedHashMap<>();
        batchSize = 0;
        writeBehind();
    }

    /** A replay writes back only at a barrier or on eviction, since its checkpoint latency does not matter. */
    private void writeBehind() throws Exception {
        if (stage.live()) {
            cache.writeBack(wallClock() - WRITE_DELAY_MILLIS, watermark);
        }
    }

    private CachedKey<E> load(String name) throws Exception {
        return cache.open(name, wallClock());
    }

    /**
     * Brings the current key up to the watermark or a step towards it.
     *
     * @return a measure of the work done
     */
    private int advance(CachedKey<E> key) throws Exception {
        boolean done = key.advance(watermark, MAX_STEP);
        if (done) {
            overdue.remove(key.name());
        } else {
            overdue.add(key.name());
        }
        if (!stage.live() && key.hasOutdatedFindings()) {
            outdated.add(key.name());
        } else {
            outdated.remove(key.name());
        }
        int growth = cache.update(key);
        // A replay seldom needs a key again soon, and reloading it from the heap backend costs less than the garbage
        // collector's copying of a cached one.
        if (!stage.live() && onHeap() && key.nextStep() == RuleContext.NEVER) {
            cache.evict(key, watermark);
        }
        cache.shrinkTo(MAX_CACHED, watermark);
        return done ? growth : MAX_STEP;
    }

    private boolean onHeap() {
        return !getKeyedStateBackend().isSafeToReuseKVState();
    }

    private long wallClock() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
