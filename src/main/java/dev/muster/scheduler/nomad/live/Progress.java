package dev.muster.scheduler.nomad.live;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * When the source last got closer to being caught up. A listing that begins again gains only beyond the furthest step
 * of those that were not used, so one that fails for ever soon stops gaining. It is thread-safe.
 */
final class Progress {
    private final LongSupplier wallClock;
    private long furthestStep;
    private long backlog;
    private @Nullable Long gainedAt;

    Progress(LongSupplier wallClock) {
        this.wallClock = wallClock;
    }

    synchronized @Nullable Long gainedAt() {
        return gainedAt;
    }

    /** Gives what a new listing calls for each entry that it has read. */
    Runnable listing() {
        AtomicLong steps = new AtomicLong();
        return () -> reached(steps.incrementAndGet());
    }

    private synchronized void reached(long step) {
        if (step > furthestStep) {
            furthestStep = step;
            gainedAt = wallClock.getAsLong();
        }
    }

    synchronized void listed() {
        furthestStep = 0;
        gainedAt = wallClock.getAsLong();
    }

    /** Takes the number of indexes by which the stream is behind the leader. */
    synchronized void behindBy(long indexes) {
        if (indexes < backlog) {
            gainedAt = wallClock.getAsLong();
        }
        backlog = indexes;
    }
}
