package dev.muster.state.cluster;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a job's updates have gone, beyond the status of the newest.
 *
 * @param started when the update that is under way began; null if none is
 * @param failed when an update failed, unless a later one has succeeded
 * @param rolledBack whether that failure made the scheduler go back to an older version
 * @param message the scheduler's words on that failure
 */
public record Rollout(
        @Nullable Instant started,
        boolean awaitsPromotion,
        @Nullable Instant failed,
        boolean rolledBack,
        @Nullable String message) {
    public static final Rollout NONE = new Rollout(null, false, null, false, null);

    /** The clock time until which its failure counts. */
    public long failedUntil(Duration retention) {
        return failed == null ? Long.MIN_VALUE : failed.plus(retention).toEpochMilli();
    }
}
