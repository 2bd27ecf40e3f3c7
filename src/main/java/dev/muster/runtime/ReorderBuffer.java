package dev.muster.runtime;

import dev.muster.rules.RuleContext;
import dev.muster.state.Progress;
import dev.muster.state.TimedEvent;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.state.ListState;

/**
 * The events of one key that wait for the watermark, earliest first.
 *
 * <p>The events of one instant keep the order of their channel. Between channels they commute, and the instant is judged
 * only after all of them. Stored events are read only once the first of them is due.
 */
final class ReorderBuffer<E extends TimedEvent> {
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

    void add(E event) {
        entries.add(new Entry<>(event.clock(), arrivals++, event));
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
                entries.add(new Entry<>(event.clock(), order++, event));
            }
            stored.clear();
            progress.waiting = RuleContext.NEVER;
        }
        return entries.remove().event();
    }

    void writeBack() throws Exception {
        if (!entries.isEmpty()) {
            progress.waiting = next();
            stored.addAll(entries.stream().sorted().map(Entry::event).toList());
            entries.clear();
        }
    }
}
