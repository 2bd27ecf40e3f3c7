package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.state.source.KafkaProgress;
import org.jspecify.annotations.Nullable;

/**
 * Tracks when a topic's sender was last alive, and up to which time its data is complete.
 *
 * <p>A topic may be quiet for good reasons, so at first every answer of the brokers counts as a sign of life. A sender
 * that has sent one heartbeat is expected to go on, so from then on only messages count.
 */
final class SourceLiveness {
    private @Nullable Long lastHeard;
    private @Nullable Long completeTo;
    private @Nullable Heartbeat newest;

    /** The oldest unconfirmed heartbeat. If each new one replaced it, a steady stream would never get one confirmed. */
    private @Nullable Heartbeat awaited;

    void restore(KafkaProgress progress, long now) {
        lastHeard = progress.lastHeard();
        completeTo = progress.completeTo();
        newest = progress.heartbeat() == null ? null : new Heartbeat(progress.heartbeat(), now);
        awaited = newest;
    }

    void contact(long time) {
        if (newest == null) {
            lastHeard = time;
        }
    }

    /** Notes a message at its clock time: its arrival if it is live, and its own time in a backlog. */
    void message(long clock) {
        if (newest != null) {
            lastHeard = Math.max(requireNonNull(lastHeard), clock);
        }
    }

    void heartbeat(long time, long clock, long now) {
        long vouched = Math.min(time, now);
        if (newest == null) {
            lastHeard = clock;
            completeTo = vouched;
        }
        if (newest == null || vouched > newest.time()) {
            newest = new Heartbeat(vouched, now);
            awaited = requireNonNullElse(awaited, newest);
        }
    }

    /**
     * Notes that everything written by this time has been read. A heartbeat counts only after that, because the updates
     * sent before it may lie in other partitions.
     */
    void confirm(long time) {
        while (awaited != null && awaited.readAt() < time) {
            completeTo = awaited.time();
            awaited = awaited.equals(newest) ? null : newest;
        }
    }

    @Nullable
    Long lastHeard() {
        return lastHeard;
    }

    @Nullable
    Long completeTo() {
        return completeTo;
    }

    @Nullable
    Long newestHeartbeat() {
        return newest == null ? null : newest.time();
    }

    private record Heartbeat(long time, long readAt) {}
}
