package dev.muster.runtime;

import dev.muster.output.SerializedRecord;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.Progress;
import dev.muster.state.RowTally;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs a ledger for each key.
 *
 * <p>Events are held for a moment and then worked off key by key, so that a key's state is fetched once and each of its
 * rows is written once. Nothing is held across a watermark or a barrier, so neither ever overtakes a row. It is an
 * operator because a function sees neither.
 *
 * <p>A key is opened when it is first needed. On the heap it is closed once it has caught up. Where reading it again
 * would cost, it stays open until the next checkpoint or until the cache is full.
 */
public abstract class MiniBatchOperator<E, K extends CachedKey<E>> extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<E, SerializedRecord>, Triggerable<String, VoidNamespace> {
    /** The state that every key has for as long as it has any. */
    static final String PROGRESS = "progress";

    private static final long serialVersionUID = 1L;

    /** Bounds the heap that open keys take in each subtask, in entries and events. */
    public static final int MAX_CACHED = 100_000;

    private static final int MAX_HELD = 20_000;
    private static final long LIVE_HOLD_MILLIS = 5;
    private static final long REPLAY_HOLD_MILLIS = 500;

    private record Queued<K>(long watermark, K key) {}

    final StageConfig config;
    private transient KeyedStates states;
    private transient RowOutput rowOutput;
    private transient KeyTimer timer;
    private transient Map<String, K> open;

    /** The next steps of open keys, which come too often to be worth a timer each. */
    private transient Queue<Queued<K>> steps;

    private transient Bundle<StreamRecord<E>> held;

    /** The restored keys that have not been opened yet. They may have been judged under other settings. */
    private transient Set<String> stale;

    private transient int cached;
    private transient long watermark;
    private transient boolean inputEnded;
    private transient boolean keepOpen;

    MiniBatchOperator(StageConfig config) {
        this.config = config;
    }

    abstract K openKey(String name);

    abstract KeyedLogic<E> logic(Store store);

    /** Applies the event, or has the key keep it. */
    abstract void accept(StreamRecord<E> event, K key);

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        rowOutput = RowOutput.open(
                context.getOperatorStateStore(), config, record -> output.collect(new StreamRecord<>(record)));
        states = new KeyedStates(context.getKeyedStateStore());
    }

    @Override
    public void open() throws Exception {
        super.open();
        timer = new KeyTimer(getInternalTimerService("wake", VoidNamespaceSerializer.INSTANCE, this));
        open = new HashMap<>();
        steps = new PriorityQueue<>(Comparator.comparingLong(Queued::watermark));
        held = new Bundle<>(
                getProcessingTimeService(), config.live() ? LIVE_HOLD_MILLIS : REPLAY_HOLD_MILLIS, this::workOff);
        // True where a read makes new objects from bytes.
        keepOpen = getKeyedStateBackend().isSafeToReuseKVState();
        watermark = Long.MIN_VALUE;
        registerStates();
        try (Stream<String> keys = this.<String>getKeyedStateBackend().getKeys(PROGRESS, VoidNamespace.INSTANCE)) {
            stale = keys.collect(Collectors.toCollection(HashSet::new));
        }
    }

    /** Opens every state now, so that one that cannot be restored stops the start. */
    private void registerStates() {
        CachedStore store = newStore();
        store.cell(PROGRESS, Progress.class);
        var unused = new RowEmitter(store, new RowTally(), rowOutput);
        logic(store);
    }

    final CachedStore newStore() {
        return new CachedStore(states);
    }

    final RowOutput rowOutput() {
        return rowOutput;
    }

    final RuleContext context(LongSupplier clock, RowEmitter rows) {
        return new OperatorContext(clock, rows, config.policy(), output);
    }

    final long watermark() {
        return watermark;
    }

    @Override
    public final void processElement(StreamRecord<E> event) throws Exception {
        held.add((String) getCurrentKey(), event);
        if (held.size() >= MAX_HELD) {
            workOff();
        }
    }

    @Override
    public final void processWatermark(Watermark mark) throws Exception {
        // Flink's final watermark says that the input has ended, not that all time has passed.
        inputEnded = mark.getTimestamp() == Long.MAX_VALUE;
        watermark = inputEnded ? watermark : mark.getTimestamp();
        workOff();
        if (!inputEnded) {
            if (!stale.isEmpty()) {
                refreshAll();
            }
            while (!steps.isEmpty() && steps.element().watermark() <= watermark) {
                Queued<K> step = steps.remove();
                if (step.watermark() == step.key().queuedFor) {
                    step.key().queuedFor = RuleContext.NEVER;
                    setCurrentKey(step.key().name);
                    advance(step.key());
                }
            }
        }
        super.processWatermark(mark);
    }

    @Override
    public final void onEventTime(InternalTimer<String, VoidNamespace> fired) throws Exception {
        if (!inputEnded) {
            K key = key(fired.getKey());
            key.progress.timer = RuleContext.NEVER;
            advance(key);
        }
    }

    @Override
    public final void onProcessingTime(InternalTimer<String, VoidNamespace> fired) {
        throw new IllegalStateException("A stage sets no processing-time timers");
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        workOff();
        closeKeys();
    }

    @Override
    public final void finish() throws Exception {
        workOff();
    }

    private void workOff() throws Exception {
        for (Map.Entry<String, List<StreamRecord<E>>> events : held.take().entrySet()) {
            setCurrentKey(events.getKey());
            K key = key(events.getKey());
            for (StreamRecord<E> event : events.getValue()) {
                accept(event, key);
            }
            advance(key);
        }
    }

    /** All at once, so that no watermark vouches for an output that still lacks their rows. */
    private void refreshAll() throws Exception {
        for (String name : List.copyOf(stale)) {
            setCurrentKey(name);
            advance(key(name));
        }
    }

    private K key(String name) {
        K key = open.get(name);
        if (key == null) {
            key = openKey(name);
            open.put(name, key);
            if (stale.remove(name)) {
                key.markStale();
                // A stop with --drain has used its timer up.
                timer.cancel(key);
            }
        }
        return key;
    }

    private void advance(K key) throws Exception {
        key.advance(watermark);
        cached += key.weight() - key.counted;
        key.counted = key.weight();
        if (cached > MAX_CACHED) {
            closeKeys();
            return;
        }
        if (!keepOpen && key.nextStep() == RuleContext.NEVER) {
            key.close(watermark, timer);
            key.queuedFor = RuleContext.NEVER;
            open.remove(key.name);
            cached -= key.counted;
            return;
        }
        timer.arm(key, key.deadline());
        if (key.nextStep() < key.queuedFor) {
            key.queuedFor = key.nextStep();
            steps.add(new Queued<>(key.queuedFor, key));
        }
    }

    private void closeKeys() throws Exception {
        for (K key : open.values()) {
            setCurrentKey(key.name);
            key.close(watermark, timer);
        }
        open.clear();
        steps.clear();
        cached = 0;
    }
}
