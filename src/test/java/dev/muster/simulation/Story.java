package dev.muster.simulation;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What people and faults did in a history, for whoever has to understand a failure. */
final class Story {
    private static final int MAX_LINES = 25;

    private record Event(int second, String subject, String text) {}

    private final List<Event> events = new ArrayList<>();

    void add(int second, String subject, String text) {
        events.add(new Event(second, subject, text));
    }

    /** The last events of some jobs and nodes up to a second. */
    String until(int second, Predicate<String> subjects) {
        List<String> lines = events.stream()
                .filter(event -> event.second() <= second && subjects.test(event.subject()))
                .map(event -> "  " + clock(event.second()) + " " + event.subject() + " " + event.text())
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size()));
    }

    static String clock(int second) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofInstant(Feed.time(second), ZoneOffset.UTC));
    }
}
