package dev.muster.pipeline;

import dev.muster.rules.Moment;
import dev.muster.state.Progress;
import dev.muster.state.Timed;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.state.ListState;

/**
 * The events of one key that wait for the watermark, earliest first.
 *
 * <p>The events of one instant keep the order of their channel. Between channels they commute, and the instant is judged
 * only after all of them. Stored events are read only once the first of them is due.
 */
final class Inbox<E extends Timed> {
    private record Letter<E>(long clock, long order, E event) implements Comparable<Letter<E>> {
        @Override
        public int compareTo(Letter<E> other) {
            return clock != other.clock ? Long.compare(clock, other.clock) : Long.compare(order, other.order);
        }
    }

    private final ListState<E> stored;
    private final Progress progress;
    private final Queue<Letter<E>> letters = new PriorityQueue<>();
    private int arrivals;

    Inbox(ListState<E> stored, Progress progress) {
        this.stored = stored;
        this.progress = progress;
    }

    void add(E event) {
        letters.add(new Letter<>(event.clock(), arrivals++, event));
    }

    /** How many events have been added. */
    int arrivals() {
        return arrivals;
    }

    /** The clock time of the earliest event. */
    long next() {
        return Math.min(
                progress.waiting,
                letters.isEmpty() ? Moment.NEVER : letters.element().clock());
    }

    /** Takes the earliest event. */
    E take() throws Exception {
        if (progress.waiting == next()) {
            long order = Long.MIN_VALUE;
            for (E event : stored.get()) {
                letters.add(new Letter<>(event.clock(), order++, event));
            }
            stored.clear();
            progress.waiting = Moment.NEVER;
        }
        return letters.remove().event();
    }

    void writeBack() throws Exception {
        if (!letters.isEmpty()) {
            progress.waiting = next();
            stored.addAll(letters.stream().sorted().map(Letter::event).toList());
            letters.clear();
        }
    }
}
