package dev.muster.input;

import java.time.Duration;
import java.time.Instant;

/**
 * Replaces the timestamps of a sender whose clock is ahead. A future time would advance the watermark and fire every
 * timer, and later updates of the same object would be dropped as older.
 *
 * @param limit the latest plausible time
 * @param substitute what each of the line's times beyond the limit is read as
 */
public record FutureTime(Instant limit, Instant substitute) {
    /** How far a sender's clock may be ahead of the wall clock. */
    public static final Duration TOLERATED_SKEW = Duration.ofMinutes(5);

    public Instant correct(Instant time) {
        return time.isAfter(limit) ? substitute : time;
    }
}
