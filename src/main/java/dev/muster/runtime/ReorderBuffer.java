package dev.muster.runtime;

import dev.muster.rules.RuleContext;
import dev.muster.serial.CompactType;
import dev.muster.state.Progress;
import dev.muster.state.TimedEvent;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

/**
 * The events of one key that wait for the watermark, earliest first. They are {@link TimedEvent}s.
 *
 * <p>Events with the same clock time keep their order of arrival. That order matters only among the events of one
 * upstream key, which Flink delivers in order. Events in Flink's state are read only once the first of them is due.
 */
final class ReorderBuffer<E> {
    private record Entry<E>(long clock, long order, E event) implements Comparable<Entry<E>> {
        @Override
        public int compareTo(Entry<E> other) {
            return clock != other.clock ? Long.compare(clock, other.clock) : Long.compare(order, other.order);
        }
    }

    private final ListState<E> stored;
    private final Progress progress;
    private final Queue<Entry<E>> entries = new PriorityQueue<>();
    private int arrivals;

    ReorderBuffer(ListState<E> stored, Progress progress) {
        this.stored = stored;
        this.progress = progress;
    }

    static <E> ListState<E> state(KeyedStateStore backend, Class<E> eventType) {
        return backend.getListState(new ListStateDescriptor<>("inbox", CompactType.of(eventType)));
    }

    void add(E event) {
        add(event, arrivals++);
    }

    private void add(E event, long order) {
        entries.add(new Entry<>(((TimedEvent) event).clock(), order, event));
    }

    /** How many events have been added. */
    int arrivals() {
        return arrivals;
    }

    /** The clock time of the earliest event. */
    long next() {
        return Math.min(
                progress.waiting,
                entries.isEmpty() ? RuleContext.NEVER : entries.element().clock());
    }

    /** Takes the earliest event. */
    E take() throws Exception {
        if (progress.waiting == next()) {
            long order = Long.MIN_VALUE;
            for (E event : stored.get()) {
                add(event, order++);
            }
            stored.clear();
            progress.waiting = RuleContext.NEVER;
        }
        return entries.remove().event();
    }

    /** Moves the events that are in memory to Flink's state. */
    void writeBack() throws Exception {
        if (!entries.isEmpty()) {
            progress.waiting = next();
            stored.addAll(entries.stream().sorted().map(Entry::event).toList());
            entries.clear();
        }
    }
}
