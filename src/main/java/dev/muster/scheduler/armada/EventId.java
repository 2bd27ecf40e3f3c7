package dev.muster.scheduler.armada;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An event's place in its job set's stream. */
record EventId(long millis, long sequence, long index) implements Comparable<EventId> {
    /** The fourth part only marks the last event of a batch. */
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(\\d{1,18})(?::\\d)?");

    private static final Comparator<EventId> ORDER = Comparator.comparingLong(EventId::millis)
            .thenComparingLong(EventId::sequence)
            .thenComparingLong(EventId::index);

    static Optional<EventId> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(new EventId(
                        Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3))))
                : Optional.empty();
    }

    @Override
    public int compareTo(EventId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return millis + ":" + sequence + ":" + index;
    }
}
