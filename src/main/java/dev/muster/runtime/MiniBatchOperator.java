package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.output.SerializedRecord;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.TimedEvent;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
 * <p>A key's state is loaded into a {@link CachedKey}. On RocksDB that stays cached until the next checkpoint or until
 * the cache is full. On the heap, where loading is cheap, it is evicted as soon as no event waits for the watermark.
 */
public final class MiniBatchOperator<E> extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<E, SerializedRecord>, Triggerable<String, VoidNamespace> {
    /** Bounds the cache of each subtask, in state entries and buffered events. */
    public static final int MAX_CACHED = 100_000;

    private static final long serialVersionUID = 1L;
    private static final int MAX_BATCH = 20_000;
    private static final long LIVE_BATCH_MILLIS = 5;
    private static final long REPLAY_BATCH_MILLIS = 500;

    /** Creates a key's logic over its state. */
    public interface LogicFactory<E> extends Serializable {
        KeyedLogic<E> create(Store store, Policy policy);
    }

    private final StageConfig config;
    private final LogicFactory<E> logicFactory;
    /** The type of the events if they go through a {@link ReorderBuffer}. */
    private final @Nullable Class<E> reorderedType;

    private transient CachedKey.Resources<E> resources;
    private transient Map<String, List<StreamRecord<E>>> batch;
    private transient int batchSize;
    private transient @Nullable ScheduledFuture<?> batchTimeout;
    private transient Map<String, CachedKey<E>> cache;
    private transient int cacheSize;
    private transient boolean keepCached;
    /** The cached keys with events that wait for the watermark. A Flink timer for each would cost too much. */
    private transient Set<CachedKey<E>> waiting;
    /** The restored keys that have not been loaded yet. Their rules may have been judged under other settings. */
    private transient Set<String> restored;

    private transient long watermark;
    private transient boolean inputEnded;

    private MiniBatchOperator(StageConfig config, LogicFactory<E> logicFactory, @Nullable Class<E> reorderedType) {
        this.config = config;
        this.logicFactory = logicFactory;
        this.reorderedType = reorderedType;
    }

    /** For a stage with one ordered input: it applies each event on arrival, at the record's timestamp. */
    public static <E> MiniBatchOperator<E> inArrivalOrder(StageConfig config, LogicFactory<E> logic) {
        return new MiniBatchOperator<>(config, logic, null);
    }

    /** For a stage whose inputs race: it applies an event once the watermark shows that no earlier one can come. */
    public static <E extends TimedEvent> MiniBatchOperator<E> inClockOrder(
            StageConfig config, Class<E> eventType, LogicFactory<E> logic) {
        return new MiniBatchOperator<>(config, logic, eventType);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        KeyedStateStore keyed = context.getKeyedStateStore();
        resources = new CachedKey.Resources<>(
                new KeyedStates(keyed),
                reorderedType == null ? null : ReorderBuffer.state(keyed, reorderedType),
                getInternalTimerService("wake", VoidNamespaceSerializer.INSTANCE, this),
                RowOutput.open(
                        context.getOperatorStateStore(), config, record -> output.collect(new StreamRecord<>(record))),
                output,
                logicFactory,
                config.policy());
        resources.registerStates();
    }

    @Override
    public void open() throws Exception {
        super.open();
        batch = new LinkedHashMap<>();
        cache = new HashMap<>();
        waiting = new LinkedHashSet<>();
        // Flink says true of a backend that deserializes at every read.
        keepCached = getKeyedStateBackend().isSafeToReuseKVState();
        watermark = Long.MIN_VALUE;
        try (Stream<String> keys =
                this.<String>getKeyedStateBackend().getKeys(CachedKey.PROGRESS, VoidNamespace.INSTANCE)) {
            restored = keys.collect(Collectors.toCollection(HashSet::new));
        }
    }

    @Override
    public void processElement(StreamRecord<E> event) throws Exception {
        batch.computeIfAbsent((String) getCurrentKey(), unused -> new ArrayList<>())
                .add(event);
        if (++batchSize == 1) {
            long due = getProcessingTimeService().getCurrentProcessingTime()
                    + (config.live() ? LIVE_BATCH_MILLIS : REPLAY_BATCH_MILLIS);
            batchTimeout = getProcessingTimeService().registerTimer(due, time -> processBatch());
        } else if (batchSize >= MAX_BATCH) {
            processBatch();
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        // Flink's final watermark says that the input has ended, not that all time has passed.
        inputEnded = mark.getTimestamp() == Long.MAX_VALUE;
        watermark = inputEnded ? watermark : mark.getTimestamp();
        processBatch();
        if (!inputEnded) {
            // No watermark may pass before the restored keys have written their rows.
            for (String name : List.copyOf(restored)) {
                advance(load(name));
            }
            for (CachedKey<E> key : List.copyOf(waiting)) {
                // A key that was evicted meanwhile has a timer instead.
                if (key.nextStep() <= watermark && waiting.contains(key)) {
                    advance(load(key.name()));
                }
            }
        }
        super.processWatermark(mark);
    }

    @Override
    public void onEventTime(InternalTimer<String, VoidNamespace> timer) throws Exception {
        if (!inputEnded) {
            CachedKey<E> key = load(timer.getKey());
            key.timerFired();
            advance(key);
        }
    }

    @Override
    public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) {
        throw new IllegalStateException("A key has no processing-time timers");
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        processBatch();
        evictAll();
    }

    @Override
    public void finish() throws Exception {
        processBatch();
    }

    private void processBatch() throws Exception {
        if (batchSize == 0) {
            return;
        }
        requireNonNull(batchTimeout).cancel(false);
        for (Map.Entry<String, List<StreamRecord<E>>> events : batch.entrySet()) {
            CachedKey<E> key = load(events.getKey());
            for (StreamRecord<E> event : events.getValue()) {
                key.accept(event, watermark);
            }
            advance(key);
        }
        batch = new LinkedHashMap<>();
        batchSize = 0;
    }

    /** Makes a key the state backend's current one, and gives it from the cache. */
    private CachedKey<E> load(String name) {
        setCurrentKey(name);
        return cache.computeIfAbsent(name, unused -> new CachedKey<>(name, resources, restored.remove(name)));
    }

    /** Brings the current key up to the watermark, and evicts what should not stay cached. */
    private void advance(CachedKey<E> key) throws Exception {
        key.advance(watermark);
        cacheSize += key.growth();
        boolean waits = key.nextStep() != RuleContext.NEVER;
        if (waits) {
            waiting.add(key);
        } else {
            waiting.remove(key);
        }
        if (cacheSize > MAX_CACHED) {
            evictAll();
        } else if (waits || keepCached) {
            key.setTimer();
        } else {
            key.writeBack(watermark);
            cache.remove(key.name());
            cacheSize -= key.size();
        }
    }

    private void evictAll() throws Exception {
        for (CachedKey<E> key : cache.values()) {
            setCurrentKey(key.name());
            key.writeBack(watermark);
        }
        cache.clear();
        waiting.clear();
        cacheSize = 0;
    }
}
