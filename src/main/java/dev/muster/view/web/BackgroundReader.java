package dev.muster.view.web;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Settings;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.metrics.Counters;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps reading the output on a thread of its own. The page and the metrics never wait for it, and judge the age of its
 * last reading themselves, so a reader that hangs shows as stale data. A command's route waits for a reading of its own,
 * so it sees all that the command would, or fails.
 */
final class BackgroundReader implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(5);

    /** The least time that a request waits for its reading. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** How long a request waits for the reading that is under way, before its own time limits begin. */
    private static final Duration BACKLOG_PATIENCE = Duration.ofSeconds(10);

    private final Settings settings;
    private final Duration staleAfter;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Counters counters = new Counters();
    private final SlaTable sla = SlaTable.following();
    private final OutputReader reader;
    private final RecentRuns runs;
    private volatile @Nullable Snapshot snapshot;
    private volatile String whyUnread = "the output has not been read yet";

    /** When the last reading began, by {@link System#nanoTime}, unless it failed. Only the reading thread uses it. */
    private OptionalLong began = OptionalLong.empty();

    /** When the last {@link #snapshot} was taken, likewise. */
    private long published = System.nanoTime();

    private BackgroundReader(Settings settings, Duration staleAfter) throws IOException {
        this.settings = settings;
        this.staleAfter = staleAfter;
        Set<StreamName> streams = EnumSet.copyOf(OutputReader.STATE);
        streams.addAll(DrainCheck.STREAMS);
        reader = OutputReader.open(settings, streams, staleAfter);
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
        if (snapshot == null) {
            reader.catchUp();
            began = OptionalLong.empty();
        }
        advanceUnlessAfter(published);
        published = System.nanoTime();
        Snapshot next = reader.snapshot(OutputReader.STATE, staleAfter);
        if (snapshot == null && reader.historyCompacted()) {
            counters.markPastCompacted();
        }
        readSla(next);
        return next;
    }

    private void readSla(Snapshot current) {
        try {
            reader.readSla(sla, Days.before(current.endOfData(Instant.now()), Days.DEFAULT_COUNT));
        } catch (IOException e) {
            // Ignored so that current status still shows without SLA figures. The table keeps the error for the page.
        }
    }

    /** The page and the requests share readings, since one of Kafka can take a whole checkpoint interval. */
    private void advanceUnlessAfter(long time) throws IOException {
        if (began.isEmpty() || began.getAsLong() - time <= 0) {
            long now = System.nanoTime();
            began = OptionalLong.empty();
            reader.advance(staleAfter, staleAfter);
            began = OptionalLong.of(now);
        }
    }

    /** Waits a while for the reading that is under way. */
    void catchUp() {
        try {
            onReadingThread(BACKLOG_PATIENCE, () -> true);
        } catch (IOException e) {
            // If it still fails or hangs, readNow says so.
        }
    }

    /** The rows of some streams, from a reading that began after this call. */
    Snapshot readNow(Set<StreamName> streams, Duration askersStaleAfter, Duration timeout) throws IOException {
        long asked = System.nanoTime();
        return onReadingThread(timeout, () -> {
            advanceUnlessAfter(asked);
            return reader.snapshot(streams, askersStaleAfter);
        });
    }

    /** The table, with the rows that were written before this call. */
    SlaTable slaNow() throws IOException {
        return onReadingThread(staleAfter, () -> {
            readSla(requireNonNull(snapshot));
            return sla;
        });
    }

    private <T> T onReadingThread(Duration timeout, Callable<T> reading) throws IOException {
        Duration patience = timeout.compareTo(PATIENCE) > 0 ? timeout : PATIENCE;
        Future<T> result = thread.submit(() -> {
            // The counters depend on how the first reading is made.
            if (snapshot == null) {
                publish(read());
            }
            return reading.call();
        });
        try {
            return result.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(failure(e.getCause()), e);
        } catch (TimeoutException e) {
            throw new IOException("serve has not finished reading the output within " + SummaryText.age(patience), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(Api.INTERRUPTED);
        } finally {
            // Without an interrupt, which would close the reader's files.
            result.cancel(false);
        }
    }

    private static String failure(@Nullable Throwable cause) {
        return "reading the output failed (" + cause + ")";
    }

    private void refresh() {
        try {
            publish(read());
        } catch (IOException e) {
            doubt(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            doubt(failure(e));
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

    Settings settings() {
        return settings;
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
