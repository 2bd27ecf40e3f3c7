package dev.muster.view.web;

import dev.muster.config.Settings;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.view.metrics.Counters;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps reading the output on a thread of its own. Requests never wait for it, and judge the age of its last reading
 * themselves, so a reader that hangs shows as stale data.
 */
final class BackgroundReader implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(5);

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Counters counters = new Counters();
    private final SlaTable sla = SlaTable.following();
    private final OutputReader reader;
    private final RecentRuns runs;
    private volatile @Nullable Snapshot snapshot;
    private volatile String whyUnread = "the output has not been read yet";

    private BackgroundReader(Settings settings, Duration staleAfter) throws IOException {
        reader = OutputReader.open(settings, OutputReader.STATE, staleAfter);
        runs = reader.followHistory(counters::accept);
    }

    /** Fails if the output cannot be read now. */
    static BackgroundReader afterFirstReading(Settings settings, Duration staleAfter) throws IOException {
        BackgroundReader reader = new BackgroundReader(settings, staleAfter);
        try {
            reader.publish(reader.read());
        } catch (IOException e) {
            reader.close();
            throw e;
        }
        return reader.following();
    }

    static BackgroundReader atOnce(Settings settings, Duration staleAfter) throws IOException {
        return new BackgroundReader(settings, staleAfter).following();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the readings stop, the data ages, and every view says so.
    private BackgroundReader following() {
        thread.scheduleWithFixedDelay(
                this::refresh, POLL_INTERVAL.toMillis(), POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        return this;
    }

    private Snapshot read() throws IOException {
        Snapshot next = (snapshot == null ? reader.catchUp() : reader).read();
        if (snapshot == null && reader.historyCompacted()) {
            counters.markPastCompacted();
        }
        try {
            reader.readSla(sla, Days.before(next.endOfData(Instant.now()), Days.DEFAULT_COUNT));
        } catch (IOException e) {
            // Ignored so that current status still shows without SLA figures. The table keeps the error for the page.
        }
        return next;
    }

    private void refresh() {
        try {
            publish(read());
        } catch (IOException e) {
            doubt(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            doubt("reading the output failed (" + e + ")");
        }
    }

    private void doubt(String why) {
        Snapshot last = snapshot;
        if (last != null) {
            publish(last.doubting(why));
        } else {
            whyUnread = why;
        }
    }

    private void publish(Snapshot next) {
        counters.settle(next, Instant.now());
        snapshot = next;
    }

    /** Null until a reading has succeeded. */
    @Nullable
    Snapshot snapshot() {
        return snapshot;
    }

    /** Why there is no {@link #snapshot} yet. */
    String whyUnread() {
        return whyUnread;
    }

    RecentRuns runs() {
        return runs;
    }

    SlaTable sla() {
        return sla;
    }

    Counters counters() {
        return counters;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (thread.awaitTermination(SHUTDOWN_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                reader.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
