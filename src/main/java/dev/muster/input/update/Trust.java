package dev.muster.input.update;

import dev.muster.log.row.SourceState;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on all live sources at one moment of the wall clock. It can overtake the updates that it vouches for, so
 * each reader holds it against its own watermark.
 *
 * @param state that of the worst source
 * @param trustedUntil all that happened up to this time has been read
 * @param lost whether updates are missing that only their sender can repeat
 * @param liveAt the watermark from which the state is {@code LIVE}; null if it is not
 * @param currentAt the watermark from which violations describe the present, or nearly; null while they are history
 * @param withheldSince from when no violation has done so
 * @param blindSince the same, but for the time in which the backlog of a start was getting shorter
 * @param blind whether that is {@code source-stale}'s {@code for} ago
 * @param resumedAt the end of the last stretch of time that Muster did not see
 * @param recheckedAt until then, an episode from before that may have ended unseen
 * @param source the one that is furthest from live; null if one has not reported
 * @param cause why it is not live, as a clause for people
 */
@RecordBuilder
public record Trust(
        long judgedAt,
        SourceState state,
        long trustedUntil,
        boolean lost,
        @Nullable Long liveAt,
        @Nullable Long currentAt,
        long withheldSince,
        long blindSince,
        boolean blind,
        long resumedAt,
        long recheckedAt,
        @Nullable String source,
        String cause) {

    /** Sources report, and verdicts follow, about once a second. An older one than this is not believed. */
    public static final long TTL_MILLIS = 10_000;

    /** The state of the data that has reached a stage. */
    public SourceState stateAt(long watermark) {
        return liveAt != null && watermark < liveAt ? SourceState.CATCHING_UP : state;
    }

    /** Whether a stage knows the present, all of it, and so may call a disruption safe. */
    public boolean isCompleteAt(long watermark, long now) {
        return stateAt(watermark) == SourceState.LIVE && !lost && now - judgedAt <= TTL_MILLIS;
    }
}
