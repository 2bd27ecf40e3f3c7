package dev.muster.view.web;

import dev.muster.config.Settings;
import dev.muster.view.metrics.Counters;
import dev.muster.view.read.OutputReader;
import dev.muster.view.read.RecentRuns;
import dev.muster.view.read.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Keeps reading the output on a thread of its own. Requests never wait for it, and judge the age of its last reading
 * themselves, so a reader that hangs shows as stale data.
 */
final class BackgroundReader implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Counters counters = new Counters();
    private final OutputReader reader;
    private final RecentRuns runs;
    private volatile Snapshot snapshot;

    /** Returns after the first reading. */
    @SuppressWarnings("FutureReturnValueIgnored") // If the readings stop, the data ages, and every view says so.
    BackgroundReader(Settings settings, Duration staleAfter) throws IOException {
        reader = OutputReader.open(settings, OutputReader.STATE, staleAfter);
        runs = reader.followHistory(counters::accept);
        try {
            snapshot = reader.catchUp().read();
        } catch (IOException e) {
            reader.close();
            throw e;
        }
        counters.settle(snapshot, Instant.now());
        thread.scheduleWithFixedDelay(this::read, PAUSE.toMillis(), PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void read() {
        Snapshot next;
        try {
            next = reader.read();
        } catch (IOException e) {
            next = snapshot.doubting(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            next = snapshot.doubting("reading the output failed (" + e + ")");
        }
        counters.settle(next, Instant.now());
        snapshot = next;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    RecentRuns runs() {
        return runs;
    }

    Counters counters() {
        return counters;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (thread.awaitTermination(LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
                reader.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
