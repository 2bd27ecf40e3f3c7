package dev.muster.connector.file;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Collects the fetcher's entries into batches for the reader, since waking a thread costs more than an entry does. A batch
 * ends at a number of entries or bytes (one line can be tens of megabytes), or after a timeout, even while the fetcher
 * is blocked on a pipe.
 *
 * <p>Flink's {@code SourceReaderBase} would not replace it. A {@code SplitReader} that is blocked on standard input can
 * neither return its partial batch nor be woken, so lines would stay unseen and each stop would wait for
 * {@code source.reader.close.timeout}.
 */
final class FetchQueue {
    private static final int BATCH_ENTRIES = 1024;
    private static final int BATCH_BYTES = 2 << 20;

    /** A partial batch is handed over after this time, so that slow input is not held back. */
    private static final long BATCH_TIMEOUT_MILLIS = 50;

    private List<ReplayFetcher.Entry> entries = new ArrayList<>();
    private long bytes;
    private CompletableFuture<Void> ready = nextBatch();
    private boolean closed;

    /** Adds an entry. Blocks while the batch is full. */
    void put(ReplayFetcher.Entry entry) throws InterruptedException {
        CompletableFuture<Void> wake;
        synchronized (this) {
            while (full()) {
                wait();
            }
            entries.add(entry);
            bytes += entry.size();
            if (!full()) {
                return;
            }
            wake = ready;
        }
        wake.complete(null);
    }

    /** Says that no more entries will come. */
    void close() {
        CompletableFuture<Void> wake;
        synchronized (this) {
            closed = true;
            wake = ready;
        }
        wake.complete(null);
    }

    /** Completes when a batch is full, the queue is closed, or the reader has waited for long enough. */
    synchronized CompletableFuture<Void> ready() {
        return ready;
    }

    /** Takes all that is queued. */
    synchronized Batch take() {
        Batch batch = new Batch(entries, full(), closed);
        entries = new ArrayList<>();
        bytes = 0;
        ready = closed ? new CompletableFuture<>() : nextBatch();
        notifyAll();
        return batch;
    }

    private boolean full() {
        return entries.size() >= BATCH_ENTRIES || bytes >= BATCH_BYTES;
    }

    private static CompletableFuture<Void> nextBatch() {
        return new CompletableFuture<Void>().completeOnTimeout(null, BATCH_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** @param full false if the input is slow, or has paused or ended */
    record Batch(List<ReplayFetcher.Entry> entries, boolean full, boolean last) {}
}
