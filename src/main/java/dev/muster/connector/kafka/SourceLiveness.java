package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.connector.kafka.ReaderReport.Heartbeat;
import dev.muster.input.update.SourceStatusBuilder;
import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.KafkaProgressBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Tracks when a topic's sender was last alive, and up to which time its data is complete.
 *
 * <p>A topic may be quiet for good reasons, so at first every answer of the brokers counts as a sign of life. A sender
 * that has sent one heartbeat is expected to go on, so from then on only its heartbeats and updates count.
 */
final class SourceLiveness {
    private @Nullable Long lastHeard;
    private @Nullable Long completeTo;
    private long lastUpdate;
    private long lastArrival;
    private long lostUntil;
    private long resentAt;
    private Heartbeat newest = new Heartbeat(0, 0, 0, 0);

    /** The oldest unconfirmed heartbeat. If each new one replaced it, a steady stream would never get one confirmed. */
    private @Nullable Heartbeat awaited;

    void restore(KafkaProgress progress, long now) {
        lastHeard = progress.lastHeard();
        completeTo = progress.completeTo();
        lastArrival = progress.lastArrival();
        lostUntil = progress.lostUntil();
        resentAt = progress.resentAt();
        newest = new Heartbeat(requireNonNullElse(progress.heartbeat(), 0L), 0, now, progress.heartbeatResentAt());
        awaited = newest;
    }

    KafkaProgressBuilder snapshot() {
        return KafkaProgressBuilder.builder()
                .lastHeard(lastHeard)
                .completeTo(completeTo)
                .lastArrival(lastArrival)
                .lostUntil(lostUntil)
                .resentAt(resentAt)
                .heartbeat(beats() ? newest.time() : null)
                .heartbeatResentAt(newest.resentAt());
    }

    /** Notes what one reader has read and missed. */
    void hear(ReaderReport report) {
        Heartbeat heartbeat = report.heartbeat();
        if (heartbeat != null) {
            if (!beats() && heartbeat.time() > 0) {
                lastHeard = heartbeat.clock();
                completeTo = heartbeat.time();
            }
            newest = heartbeat.after(newest);
            awaited = requireNonNullElse(awaited, newest);
        }
        if (beats()) {
            lastHeard = Math.max(requireNonNull(lastHeard), Math.max(newest.clock(), report.aliveAt()));
        }
        lastUpdate = Math.max(lastUpdate, report.lastUpdate());
        lastArrival = Math.max(lastArrival, report.lastArrival());
        lostUntil = Math.max(lostUntil, report.lostUntil());
    }

    /** Notes when the brokers last answered for all partitions. */
    void contact(long time) {
        if (!beats()) {
            lastHeard = time;
        }
    }

    /**
     * Notes that everything written by this time has been read. A heartbeat counts only after that, because the updates
     * sent before it may lie in other partitions.
     */
    void confirm(long time) {
        while (awaited != null && awaited.readAt() < time) {
            completeTo = awaited.time() > 0 ? (Long) awaited.time() : completeTo;
            resentAt = awaited.resentAt();
            awaited = awaited.equals(newest) ? null : newest;
        }
    }

    /** How far the clock may go. A sender of heartbeats that is silent may be dead, so no wait ends until it speaks. */
    long clockLimit() {
        return beats() ? Math.max(requireNonNull(lastHeard), lastUpdate) : Long.MAX_VALUE;
    }

    private boolean beats() {
        return newest.time() > 0;
    }

    SourceStatusBuilder describe(SourceStatusBuilder status, long gaps) {
        return status.lastHeard(lastHeard)
                .completeTo(completeTo)
                .lastMessage(beats() ? null : lastArrival)
                .gaps(gaps)
                .incomplete(gaps > 0 && (resentAt == 0 || resentAt < lostUntil));
    }
}
