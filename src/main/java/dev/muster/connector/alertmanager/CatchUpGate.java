package dev.muster.connector.alertmanager;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the violations that arrive describe the present, or history that a source is still working through.
 * Nothing of it is restored: after a restart the source has to catch up again.
 */
final class CatchUpGate {
    /** A source that stays this close to the present for {@link #STEADY_MILLIS} lags, but is not reading history. */
    private static final long NEAR_MILLIS = 120_000;

    private static final long STEADY_MILLIS = 60_000;

    private @Nullable Long caughtUpAt;
    private @Nullable Long nearSince;
    private @Nullable Long lastRow;
    private long closedMillis;
    private boolean open;

    /** Opens or closes the gate, given the next {@code sources} row and the watermark of the violations. */
    void observe(SourcesRow row, long watermark, long now) {
        if (row.state() != SourceState.LIVE) {
            caughtUpAt = null;
        } else if (caughtUpAt == null) {
            caughtUpAt = Math.max(millis(row.asOf()), millis(row.lastHeard()));
        }
        // The sources row skips the keyed stages, so it can arrive before the last violations of the backlog.
        boolean caughtUp = caughtUpAt != null && watermark >= caughtUpAt;
        boolean stale = row.state() == SourceState.STALE;
        if (caughtUp || stale || watermark < now - NEAR_MILLIS) {
            nearSince = null;
        } else if (nearSince == null) {
            nearSince = now;
        }
        open = caughtUp || (nearSince != null && now - nearSince >= STEADY_MILLIS);
        if (open) {
            closedMillis = 0;
        } else if (!stale && lastRow != null) {
            closedMillis += now - lastRow;
        }
        lastRow = now;
    }

    boolean isOpen() {
        return open;
    }

    /** How long it has been closed, without the time in which the source was stale: that has its own alert. */
    long closedMillis() {
        return closedMillis;
    }

    private static long millis(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli();
    }
}
