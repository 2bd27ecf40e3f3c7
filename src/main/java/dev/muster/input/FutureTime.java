package dev.muster.input;

import java.time.Instant;

/**
 * How to read a line whose sender's clock is ahead. Left as it is, its time would end every wait at once, and no later
 * update of the same thing would count as newer.
 *
 * @param limit the latest time that can be true
 * @param substitute what each of the line's times beyond the limit is read as
 */
public record FutureTime(Instant limit, Instant substitute) {
    public Instant correct(Instant time) {
        return time.isAfter(limit) ? substitute : time;
    }
}
