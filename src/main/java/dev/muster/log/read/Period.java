package dev.muster.log.read;

import java.time.Instant;
import java.util.Optional;

/** A stretch of clock time, with both of its ends. */
public record Period(Instant since, Instant until) {
    public boolean contains(Instant time) {
        return !time.isBefore(since) && !time.isAfter(until);
    }

    /** The part of it that lies between two times, unless that has no length. */
    public Optional<Period> between(Instant from, Instant to) {
        Instant start = from.isAfter(since) ? from : since;
        Instant end = to.isBefore(until) ? to : until;
        return start.isBefore(end) ? Optional.of(new Period(start, end)) : Optional.empty();
    }
}
