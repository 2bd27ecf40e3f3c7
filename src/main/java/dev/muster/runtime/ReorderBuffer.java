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
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.ListTypeInfo;

/**
 * The events of one key that wait for the watermark, earliest first. They are {@link TimedEvent}s.
 *
 * <p>Events with the same clock time keep their order of arrival. That order matters only among the events of one
 * upstream key, which Flink delivers in order. Flink's state holds the events in sorted pages. Each is read
 * when its first event is due, so a backlog is never in memory as a whole.
 */
final class ReorderBuffer<E> {
    private record Entry<E>(long clock, long order, E event) implements Comparable<Entry<E>> {
        @Override
        public int compareTo(Entry<E> other) {
            return clock != other.clock ? Long.compare(clock, other.clock) : Long.compare(order, other.order);
        }
    }

    /** @param unpaged the first release's state, which is moved to pages when its key is loaded */
    record State<E>(MapState<Long, List<E>> pages, ListState<E> unpaged) {
        static <E> State<E> of(KeyedStateStore backend, Class<E> eventType) {
            TypeInformation<E> type = CompactType.of(eventType);
            return new State<>(
                    backend.getMapState(new MapStateDescriptor<>("inbox-pages", Types.LONG, new ListTypeInfo<>(type))),
                    backend.getListState(new ListStateDescriptor<>("inbox", type)));
        }
    }

    private static final int PAGE_SIZE = 1000;
    private static final Comparator<EventPage> PAGE_ORDER =
            Comparator.comparingLong(EventPage::clock).thenComparingLong(EventPage::id);

    private final State<E> state;
    private final Progress progress;
    private final Queue<Entry<E>> entries = new PriorityQueue<>();
    private final Queue<EventPage> pages = new PriorityQueue<>(PAGE_ORDER);
    private final Map<Long, List<E>> openPages = new HashMap<>();
    private int arrivals;

    ReorderBuffer(State<E> state, Progress progress) throws Exception {
        this.state = state;
        this.progress = progress;
        pages.addAll(progress.pages);
        if (pages.isEmpty() && progress.waiting != RuleContext.NEVER) {
            for (E event : state.unpaged().get()) {
                add(event);
                if (entries.size() == PAGE_SIZE) {
                    writeBack();
                }
            }
            state.unpaged().clear();
        }
    }

    void add(E event) {
        entries.add(new Entry<>(clockOf(event), arrivals++, event));
    }

    /** How many events it has taken into memory. */
    int arrivals() {
        return arrivals;
    }

    /** The clock time of the earliest event. */
    long next() {
        return Math.min(
                nextStored(),
                entries.isEmpty() ? RuleContext.NEVER : entries.element().clock());
    }

    private long nextStored() {
        return pages.isEmpty() ? RuleContext.NEVER : pages.element().clock();
    }

    /** Takes the earliest event. */
    E take() throws Exception {
        if (nextStored() != next()) {
            return entries.remove().event();
        }
        EventPage page = pages.remove();
        List<E> events = openPages.get(page.id());
        if (events == null) {
            events = state.pages().get(page.id());
            openPages.put(page.id(), events);
            arrivals += events.size();
        }
        int taken = page.taken() + 1;
        if (taken < events.size()) {
            pages.add(new EventPage(page.id(), taken, clockOf(events.get(taken))));
        } else {
            openPages.remove(page.id());
            state.pages().remove(page.id());
        }
        return events.get(page.taken());
    }

    /** Moves the events that are only in memory to Flink's state. */
    void writeBack() throws Exception {
        long id = pages.stream().mapToLong(EventPage::id).max().orElse(0);
        while (!entries.isEmpty()) {
            List<E> events = new ArrayList<>();
            while (events.size() < PAGE_SIZE && !entries.isEmpty()) {
                events.add(entries.remove().event());
            }
            state.pages().put(++id, events);
            pages.add(new EventPage(id, 0, clockOf(events.get(0))));
        }
        progress.pages = List.copyOf(pages);
        progress.waiting = nextStored();
    }

    private static long clockOf(Object event) {
        return ((TimedEvent) event).clock();
    }
}
