package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.log.row.SourceState;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.state.source.SourceLease;
import dev.muster.state.source.SourceLeaseBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one source's report is worth, by the settings of {@code source-stale}.
 *
 * @param watermark that of the source when it reported: all that it had read lies at or before it
 * @param received on the wall clock, as is {@code started}, the start of this run
 */
record SourceReport(SourceStatus status, long watermark, long received, long started, RuleSettings settings) {

    /** A reader that is at the end of its topic says {@code LIVE} although the sender may be dead. */
    SourceState state(long now) {
        if (status.state() != SourceState.LIVE) {
            return status.state();
        }
        if (now - trustedUntil(now) >= settings.hold().toMillis()) {
            return SourceState.STALE;
        }
        return now - received > Trust.TTL_MILLIS ? SourceState.CATCHING_UP : SourceState.LIVE;
    }

    /** The last sign of life. For a sender without heartbeats, the brokers' answers count only during {@code silence}. */
    long trustedUntil(long now) {
        Duration silence = settings.silence();
        Long lastMessage = status.lastMessage();
        if (lastMessage != null && silence != null && status.state() == SourceState.LIVE) {
            long since = lastMessage == 0 ? started : lastMessage;
            if (now - since >= silence.toMillis()) {
                return since;
            }
        }
        return requireNonNullElse(status.lastHeard(), 0L);
    }

    /** Whether a sender without heartbeats may have died, for all that Muster can tell. */
    boolean isQuiet(long now) {
        return status.lastMessage() != null
                && now - status.lastMessage() > settings.hold().toMillis();
    }

    /** What is wrong with it, as a clause for people. */
    @Nullable
    String problem(long now) {
        if (now - received > Trust.TTL_MILLIS) {
            return "its reader has been held up since " + SummaryText.time(received);
        }
        if (status.problem() != null || state(now) == status.state()) {
            return status.problem();
        }
        if (status.lastMessage() != null) {
            return "its sender has been silent, and sends no heartbeats";
        }
        return status.keepsTimes() ? "its sender's heartbeats have stopped" : "it has not answered";
    }

    SourceLease lease() {
        long from = watermark + 1;
        SourceState state = state(received);
        long until = switch (state) {
            // It expires, or the time for which Muster itself was frozen would count as watched.
            case LIVE ->
                requireNonNullElse(status.lastHeard(), from) + settings.hold().toMillis();
            case CATCHING_UP -> status.keepsTimes() ? RuleContext.NEVER : from;
            // A later run may continue the replay.
            case ENDED -> RuleContext.NEVER;
            case STALE -> from;
        };
        return SourceLeaseBuilder.builder()
                .source(status.source())
                .from(from)
                .until(until)
                .live(state == SourceState.LIVE || status.replay())
                .ended(state == SourceState.ENDED)
                .gaps(status.gaps())
                .incomplete(status.incomplete())
                // A backlog does not show that its sender was silent, so after a restart it would count as watched.
                .recovering(state != status.state())
                .build();
    }
}
