package dev.muster.pipeline;

import dev.muster.model.Published;
import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Store;
import dev.muster.state.Progress;
import dev.muster.state.RowTally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
 * <p>A key is opened when it is first needed and stays open until the next checkpoint, or until the cache is full. Rows
 * that open keys hold back are written before each watermark and barrier, so neither ever overtakes a row. It is an
 * operator because a function sees neither.
 */
abstract class Stage<E, K extends OpenKey<E>> extends AbstractStreamOperator<Published>
        implements OneInputStreamOperator<E, Published>, Triggerable<String, VoidNamespace> {
    /** The state that every key has for as long as it has any. */
    static final String PROGRESS = "progress";

    private static final long serialVersionUID = 1L;

    /** Some 30 MB of heap for each subtask. */
    private static final int MAX_CACHED = 100_000;

    /** How long a live run holds a row back if no watermark comes. */
    private static final long HOLD_MILLIS = 2;

    private record Queued<K>(long watermark, K key) {}

    final Wiring wiring;
    private transient KeyedStates states;
    private transient Press press;
    private transient KeyTimer timer;
    private transient Map<String, K> open;

    /** The next steps of open keys, which come too often to be worth a timer each. */
    private transient Queue<Queued<K>> steps;

    private transient List<K> holdingRows;

    /** The restored keys, until the first watermark. They may have been judged under other settings. */
    private transient Set<String> stale;

    private transient long watermark;
    private transient boolean inputEnded;
    private transient boolean writeScheduled;

    Stage(Wiring wiring) {
        this.wiring = wiring;
    }

    abstract K openKey(String name);

    abstract Ledger<E> ledger(Store store);

    /** Applies the event, or has the key keep it. */
    abstract void accept(StreamRecord<E> event, K key);

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        press = Press.open(
                context.getOperatorStateStore(), wiring, record -> output.collect(new StreamRecord<>(record)));
        states = new KeyedStates(context.getKeyedStateStore());
    }

    @Override
    public void open() throws Exception {
        super.open();
        timer = new KeyTimer(getInternalTimerService("wake", VoidNamespaceSerializer.INSTANCE, this));
        open = new HashMap<>();
        steps = new PriorityQueue<>(Comparator.comparingLong(Queued::watermark));
        holdingRows = new ArrayList<>();
        watermark = Long.MIN_VALUE;
        registerStates();
        try (Stream<String> keys = this.<String>getKeyedStateBackend().getKeys(PROGRESS, VoidNamespace.INSTANCE)) {
            stale = keys.collect(Collectors.toSet());
        }
    }

    /** Opens every state now, so that one that cannot be restored stops the start. */
    private void registerStates() {
        CachedStore store = newStore();
        store.cell(PROGRESS, Progress.class);
        var unused = new WrittenRows(store, new RowTally(), press);
        ledger(store);
    }

    final CachedStore newStore() {
        return new CachedStore(states);
    }

    final Press press() {
        return press;
    }

    final Moment outlets(LongSupplier clock, WrittenRows rows) {
        return new Outlets(clock, rows, wiring.policy(), output);
    }

    final long watermark() {
        return watermark;
    }

    /** Counts something that an open key keeps in memory besides its cached state. */
    final void countCached() {
        states.countCached();
    }

    @Override
    public final void processElement(StreamRecord<E> event) throws Exception {
        K key = key((String) getCurrentKey());
        accept(event, key);
        follow(key);
    }

    @Override
    public final void processWatermark(Watermark mark) throws Exception {
        // Flink's final watermark says that the input has ended, not that all time has passed.
        inputEnded = mark.getTimestamp() == Long.MAX_VALUE;
        if (!inputEnded) {
            watermark = mark.getTimestamp();
            // All at once, so that no watermark vouches for an output that still lacks their rows.
            for (String name : stale) {
                setCurrentKey(name);
                advance(key(name));
            }
            stale = Set.of();
            while (!steps.isEmpty() && steps.element().watermark() <= watermark) {
                Queued<K> step = steps.remove();
                if (step.watermark() == step.key().queuedFor) {
                    step.key().queuedFor = Moment.NEVER;
                    setCurrentKey(step.key().name);
                    advance(step.key());
                }
            }
        }
        writeRows();
        super.processWatermark(mark);
    }

    @Override
    public final void onEventTime(InternalTimer<String, VoidNamespace> fired) throws Exception {
        if (!inputEnded) {
            K key = key(fired.getKey());
            key.progress.timer = Moment.NEVER;
            advance(key);
        }
    }

    @Override
    public final void onProcessingTime(InternalTimer<String, VoidNamespace> fired) {
        throw new IllegalStateException("A stage sets no processing-time timers");
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        closeKeys();
    }

    @Override
    public final void finish() {
        writeRows();
    }

    private K key(String name) {
        K key = open.get(name);
        if (key == null) {
            key = openKey(name);
            open.put(name, key);
            if (stale.contains(name)) {
                key.markStale();
                // A stop with --drain has used its timer up.
                timer.cancel(key);
            }
        }
        return key;
    }

    private void advance(K key) throws Exception {
        key.advance(watermark);
        key.writeRows();
        timer.arm(key, key.deadline());
        follow(key);
    }

    /** Sees to it that what a key has begun gets finished. */
    private void follow(K key) throws Exception {
        if (key.nextStep() < key.queuedFor) {
            key.queuedFor = key.nextStep();
            steps.add(new Queued<>(key.queuedFor, key));
        }
        if (key.holdsRows() && !key.listed) {
            key.listed = true;
            holdingRows.add(key);
            scheduleWrite();
        }
        if (states.cached() > MAX_CACHED) {
            closeKeys();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleWrite() {
        if (wiring.live() && !writeScheduled) {
            writeScheduled = true;
            getProcessingTimeService()
                    .registerTimer(getProcessingTimeService().getCurrentProcessingTime() + HOLD_MILLIS, time -> {
                        writeScheduled = false;
                        writeRows();
                    });
        }
    }

    private void writeRows() {
        for (K key : holdingRows) {
            key.listed = false;
            if (key.holdsRows()) {
                setCurrentKey(key.name);
                key.writeRows();
            }
        }
        holdingRows.clear();
    }

    private void closeKeys() throws Exception {
        for (K key : open.values()) {
            setCurrentKey(key.name);
            key.close(watermark, timer);
        }
        open.clear();
        steps.clear();
        holdingRows.clear();
        states.forgetCached();
    }
}
