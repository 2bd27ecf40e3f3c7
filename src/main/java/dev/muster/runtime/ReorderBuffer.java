package dev.muster.runtime;

import dev.muster.rules.RuleContext;
import dev.muster.serial.CompactType;
import dev.muster.state.TimedEvent;
import dev.muster.state.runtime.EventPage;
import dev.muster.state.runtime.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.ListTypeInfo;

/**
 * The events of one key that wait for the watermark, earliest first. They are {@link TimedEvent}s.
 *
 * <p>Events with the same clock time keep their order of arrival. That order matters only among the events of one
 * upstream key, which Flink delivers in order. Flink's state holds the events in sorted pages. Each is read
 * when its first event is due, so a backlog is never in memory as a whole.
 */
public final class ReorderBuffer<E> {
    private record Entry<E>(long clock, long order, E event) implements Comparable<Entry<E>> {
        @Override
        public int compareTo(Entry<E> other) {
            return clock != other.clock ? Long.compare(clock, other.clock) : Long.compare(order, other.order);
        }
    }

    private static final int PAGE_SIZE = 1000;
    private static final Comparator<EventPage> PAGE_ORDER =
            Comparator.comparingLong(EventPage::clock).thenComparingLong(EventPage::id);

    private final MapState<Long, List<E>> state;
    private final Progress progress;
    private final Queue<Entry<E>> entries = new PriorityQueue<>();
    private final Queue<EventPage> pages = new PriorityQueue<>(PAGE_ORDER);
    private final Map<Long, List<E>> openPages = new HashMap<>();
    private int arrivals;

    public ReorderBuffer(MapState<Long, List<E>> state, Progress progress) {
        this.state = state;
        this.progress = progress;
        pages.addAll(progress.pages);
    }

    /** Registers the state that holds the events, by the id of their page. */
    public static <E> MapState<Long, List<E>> state(KeyedStateStore store, Class<E> eventType) {
        return store.getMapState(
                new MapStateDescriptor<>("event-pages", Types.LONG, new ListTypeInfo<>(CompactType.of(eventType))));
    }

    /** Whether the events that are not yet written to state would fill a page. */
    public boolean hasFullPage() {
        return entries.size() >= PAGE_SIZE;
    }

    public void add(E event) {
        entries.add(new Entry<>(clockOf(event), arrivals++, event));
    }

    /** How many events it has taken into memory. */
    int arrivals() {
        return arrivals;
    }

    /** The clock time of the earliest event. */
    public long next() {
        return Math.min(
                nextStored(),
                entries.isEmpty() ? RuleContext.NEVER : entries.element().clock());
    }

    private long nextStored() {
        return pages.isEmpty() ? RuleContext.NEVER : pages.element().clock();
    }

    /** Takes the earliest event. */
    public E take() throws Exception {
        if (nextStored() != next()) {
            return entries.remove().event();
        }
        EventPage page = pages.remove();
        List<E> events = openPages.get(page.id());
        if (events == null) {
            events = state.get(page.id());
            openPages.put(page.id(), events);
            arrivals += events.size();
        }
        int taken = page.taken() + 1;
        if (taken < events.size()) {
            pages.add(new EventPage(page.id(), taken, clockOf(events.get(taken))));
        } else {
            openPages.remove(page.id());
            state.remove(page.id());
        }
        return events.get(page.taken());
    }

    /** Moves the events that are only in memory to Flink's state. */
    public void writeBack() throws Exception {
        long id = pages.stream().mapToLong(EventPage::id).max().orElse(0);
        while (!entries.isEmpty()) {
            List<E> events = new ArrayList<>();
            while (events.size() < PAGE_SIZE && !entries.isEmpty()) {
                events.add(entries.remove().event());
            }
            state.put(++id, events);
            pages.add(new EventPage(id, 0, clockOf(events.get(0))));
        }
        progress.pages = List.copyOf(pages);
    }

    private static long clockOf(Object event) {
        return ((TimedEvent) event).clock();
    }
}
