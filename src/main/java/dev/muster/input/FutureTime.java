package dev.muster.input;

import java.time.Instant;

/**
 * Replaces the timestamps of a sender whose clock is ahead. A future time would advance the watermark and fire every
 * timer, and later updates of the same object would be dropped as older.
 *
 * @param limit the latest plausible time
 * @param substitute what each of the line's times beyond the limit is read as
 */
public record FutureTime(Instant limit, Instant substitute) {
    public Instant correct(Instant time) {
        return time.isAfter(limit) ? substitute : time;
    }
}
