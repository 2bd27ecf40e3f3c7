package dev.muster.log.read;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.stream.Stream;

/** Whole UTC days, up to but not including {@code until}. */
public record Days(LocalDate since, LocalDate until) {
    /** How many a report covers by default, and the page always. */
    public static final int DEFAULT_COUNT = 30;

    public static Days before(LocalDate until, long count) {
        return new Days(until.minusDays(count), until);
    }

    public boolean contains(LocalDate day) {
        return !day.isBefore(since) && day.isBefore(until);
    }

    /** How much of them has passed at a time. */
    public Duration elapsed(Instant now) {
        Instant end = until.atStartOfDay().toInstant(ZoneOffset.UTC);
        return Duration.between(since.atStartOfDay().toInstant(ZoneOffset.UTC), now.isBefore(end) ? now : end);
    }

    public Stream<LocalDate> stream() {
        return since.datesUntil(until);
    }
}
