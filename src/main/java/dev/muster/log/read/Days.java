package dev.muster.log.read;

import java.time.LocalDate;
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

    public Stream<LocalDate> stream() {
        return since.datesUntil(until);
    }
}
