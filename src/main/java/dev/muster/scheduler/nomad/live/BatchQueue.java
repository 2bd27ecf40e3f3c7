package dev.muster.scheduler.nomad.live;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries batches to Flink's thread, and back-pressure the other way. */
final class BatchQueue {
    private static final int CAPACITY = 256;

    private final BlockingQueue<Batch> queue = new ArrayBlockingQueue<>(CAPACITY);
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private volatile @Nullable Throwable failure;

    void put(Batch batch) throws InterruptedException {
        queue.put(batch);
        wake();
    }

    /** Fails the reader, and so the job. It is for Muster's own faults: trouble with Nomad is reported in pulses. */
    void fail(Throwable cause) {
        failure = cause;
        wake();
    }

    @Nullable
    Batch poll() {
        if (failure != null) {
            throw new IllegalStateException("A thread of the Nomad source has failed", failure);
        }
        return queue.poll();
    }

    synchronized CompletableFuture<Void> available() {
        if (available.isDone() && queue.isEmpty() && failure == null) {
            available = new CompletableFuture<>();
        }
        return available;
    }

    private synchronized void wake() {
        available.complete(null);
    }
}
