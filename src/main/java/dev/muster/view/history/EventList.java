package dev.muster.view.history;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Sorts the events of several streams, and drops repeats. */
final class EventList {
    private static final Comparator<Entry> IN_ORDER = Comparator.comparing(
                    (Entry entry) -> entry.event().time())
            .thenComparing(entry -> entry.event().kind())
            .thenComparing(Entry::key)
            .thenComparingLong(Entry::step);

    private final NavigableSet<Entry> entries = new TreeSet<>(IN_ORDER);

    private record Entry(Event event, String key, long step) {}

    /**
     * Adds an event, unless it has been added before.
     *
     * @param key that of the row that it is taken from
     * @param step orders the row's events within one instant
     */
    void add(Event event, String key, long step) {
        entries.add(new Entry(event, key, step));
    }

    Stream<Event> stream() {
        return entries.stream().map(Entry::event);
    }
}
