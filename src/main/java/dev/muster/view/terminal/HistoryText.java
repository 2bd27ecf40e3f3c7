package dev.muster.view.terminal;

import dev.muster.rules.SummaryText;
import dev.muster.view.ClusterFreshness;
import dev.muster.view.history.Event;
import dev.muster.view.history.History;
import dev.muster.view.history.Kind;
import dev.muster.view.history.Unknown;
import dev.muster.view.terminal.Text.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a history for people. */
public final class HistoryText {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private HistoryText() {}

    public static void print(History history, Screen screen) {
        for (ClusterFreshness source : history.clusters()) {
            screen.freshness(source.cluster(), source.freshness());
            screen.heading("History" + (history.subject() == null ? "" : " of " + history.subject()) + " from "
                    + span(history.since(), history.until()));
            List<Event> events = history.events().stream()
                    .filter(event -> event.cluster().equals(source.cluster()))
                    .toList();
            List<Unknown> unknown = history.unknown().stream()
                    .filter(part -> part.cluster().equals(source.cluster()))
                    .toList();
            if (events.isEmpty()) {
                screen.line(
                        unknown.isEmpty() ? "No events." : "No event is on record, but the record is not complete.");
            }
            printEvents(events, history.since(), screen);
            printUnknown(unknown, screen);
        }
    }

    /** Prints the events under their days. Those before {@code since} are of something that was still going on then. */
    public static void printEvents(List<Event> events, Instant since, Screen screen) {
        String shown = "";
        for (Event event : events) {
            String day = LocalDate.ofInstant(event.time(), ZoneOffset.UTC)
                    + (event.time().isBefore(since) ? ", and still going on when the period began" : "");
            if (!day.equals(shown)) {
                screen.line(Tone.FAINT.of(day));
                shown = day;
            }
            print(event, screen);
        }
    }

    private static void print(Event event, Screen screen) {
        boolean episode = event.kind() == Kind.EPISODE;
        screen.line(
                TIME.format(event.time()) + "  ",
                tone(event)
                        .of("%-8s  %-12s"
                                .formatted(
                                        episode ? event.event() : event.kind(),
                                        episode ? event.rule() : event.event())),
                Stream.of(event.subject(), episode ? null : event.summary(), lasted(event))
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ", "  ", "")));
        if (episode && event.summary() != null) {
            screen.line("  ", event.summary());
        }
    }

    /** An episode resolves only {@code clearAfter} later than its trouble ends, so it may need both times. */
    private static @Nullable String lasted(Event event) {
        Instant until = event.until();
        if (event.since() == null || until == null) {
            return null;
        }
        return (until.equals(event.time()) ? "" : "over at " + TIME.format(until) + " ") + "after "
                + SummaryText.duration(Duration.between(event.since(), until).toMillis());
    }

    private static Tone tone(Event event) {
        return switch (event.kind()) {
            case EPISODE ->
                event.until() != null ? Tone.GOOD : "warning".equals(event.severity()) ? Tone.WARNING : Tone.BAD;
            case BLIND -> Tone.WARNING;
            case WINDOW, NODE, RELEASE -> Tone.PLAIN;
        };
    }

    private static void printUnknown(List<Unknown> unknown, Screen screen) {
        if (unknown.isEmpty()) {
            return;
        }
        screen.heading("May be missing");
        for (Unknown part : unknown) {
            screen.line(
                    Tone.WARNING.of(span(part.since(), part.until())),
                    "  ",
                    part.kinds().size() == Kind.values().length
                            ? "anything"
                            : part.kinds().stream().map(Kind::plural).collect(Collectors.joining(", ")));
            screen.line(
                    "  ",
                    Character.toUpperCase(part.why().charAt(0)) + part.why().substring(1) + ".");
        }
    }

    private static String span(Instant since, Instant until) {
        return SummaryText.time(since).replace(" UTC", "") + " to " + SummaryText.time(until);
    }
}
