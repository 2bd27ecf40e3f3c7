package dev.muster.connector.file;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Decoded;
import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.LineDecoder;
import dev.muster.state.cluster.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/**
 * Emits a replay with its watermarks.
 *
 * <p>The watermark stays one millisecond behind the clock, since more updates may share the newest timestamp. Only at
 * the end does it reach the clock, and there time stops.
 */
final class ReplayReader implements SourceReader<Update, ReplayPosition> {

    /** The stages merge a row's changes between watermarks, which saves records. So many lines take under a second. */
    private static final int LINES_PER_WATERMARK = 16_384;

    /** Bounds memory, since the stages buffer the updates between two watermarks. */
    private static final int BYTES_PER_WATERMARK = 48 << 20;

    /** For this many first lines a watermark is emitted every second of event time, so that a short replay shows each step. */
    private static final int DETAILED_LINES = 10_000;

    private final ReplaySource source;
    private final Counter linesRead;
    private final boolean readsPipe;

    private final FetchQueue queue = new FetchQueue();
    private final CompletableFuture<Void> fetched = new CompletableFuture<>();

    private final Map<String, ReplayPosition.InFile> positions = new HashMap<>();

    private @Nullable Thread fetcherThread;
    private @Nullable Long clock;
    private boolean announced;

    private long gaps;
    private long lines;
    private long linesAtWatermark;
    private long bytesSinceWatermark;

    ReplayReader(ReplaySource source, Counter linesRead) {
        this.source = source;
        this.linesRead = linesRead;
        this.readsPipe = source.files().stream().anyMatch(ReplayFetcher::isPipe);
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<ReplayPosition> splits) {
        ReplayPosition start = splits.get(0);
        clock = start.clock();
        positions.putAll(start.files());
        fetcherThread = new Thread(() -> fetch(start), "replay-feed");
        // A read of standard input cannot be interrupted, and must not keep the process alive.
        fetcherThread.setDaemon(true);
        fetcherThread.start();
    }

    private void fetch(ReplayPosition start) {
        try {
            var fetcher = new ReplayFetcher(new LineDecoder(source.format()), start, source.retention(), queue::put);
            if (source.journal() != null) {
                fetcher.read(source.journal());
            } else {
                fetcher.read(source.files());
            }
            fetched.complete(null);
        } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
            fetched.completeExceptionally(e);
        }
        queue.close();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return queue.ready();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Update> output) {
        if (!queue.ready().isDone()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        FetchQueue.Batch batch = queue.take();
        for (ReplayFetcher.Entry entry : batch.entries()) {
            emit(entry, output);
            // Not per batch, whose size depends on how busy the machine is.
            if (lines - linesAtWatermark >= LINES_PER_WATERMARK || bytesSinceWatermark >= BYTES_PER_WATERMARK) {
                emitWatermark(output);
            }
        }

        if (batch.last()) {
            fetched.join();
            output.collect(sourceStatus(SourceState.ENDED), now());
            output.emitWatermark(new Watermark(now()));
            return source.stayOpen() ? InputStatus.NOTHING_AVAILABLE : InputStatus.END_OF_INPUT;
        }
        // Only a pipe pauses. A file's batch is partial when the machine is busy, and a watermark would add work.
        if (readsPipe && !batch.full() && lines > linesAtWatermark) {
            emitWatermark(output);
        }
        return InputStatus.NOTHING_AVAILABLE;
    }

    private void emitWatermark(ReaderOutput<Update> output) {
        linesAtWatermark = lines;
        bytesSinceWatermark = 0;
        output.emitWatermark(new Watermark(now() - 1));
    }

    private void emit(ReplayFetcher.Entry entry, ReaderOutput<Update> output) {
        if (lines == 0 && clock != null) {
            // Emit the restored clock first, so that new settings take effect at the time at which the last run ended.
            emitWatermark(output);
        }
        long second = now() / 1000;
        clock = entry.clock();
        if (lines > 0 && lines < DETAILED_LINES && now() / 1000 != second) {
            emitWatermark(output);
        }
        lines++;
        bytesSinceWatermark += entry.size();
        if (!announced) {
            announced = true;
            output.collect(sourceStatus(SourceState.CATCHING_UP), now());
        }
        Decoded decoded = entry.decoded();
        for (Update update : decoded.updates()) {
            Job job = update.job();
            if (source.journal() != null && job != null && job.schedule() != null) {
                source.listener().scheduled(job.id(), job.schedule(), now());
            }
            output.collect(update, now());
        }
        JournalEntry.Kind trust = decoded.trustChange();
        if (trust != null) {
            source.listener().blind(trust == JournalEntry.Kind.BLIND, now());
            gaps += trust == JournalEntry.Kind.TRUSTED_AFTER_LOSS ? 1 : 0;
            output.collect(
                    sourceStatus(trust == JournalEntry.Kind.BLIND ? SourceState.STALE : SourceState.CATCHING_UP),
                    now());
        }
        String cause = decoded.cause();
        if (cause != null) {
            output.collect(Update.of(new Reject(entry.file(), entry.line(), cause)), now());
        }
        if (entry.position() != null) {
            positions.put(entry.file(), entry.position());
        }
        linesRead.inc();
        source.listener().count(1, cause != null && decoded.updates().isEmpty() ? 1 : 0, now());
    }

    private Update sourceStatus(SourceState state) {
        return Update.of(SourceStatus.of("replay", state)
                .lastHeard(clock)
                .gaps(gaps)
                .keepsTimes(true)
                .replay(true)
                .build());
    }

    private long now() {
        return requireNonNullElse(clock, 0L);
    }

    @Override
    public List<ReplayPosition> snapshotState(long checkpoint) {
        return fetcherThread == null ? List.of() : List.of(new ReplayPosition(clock, Map.copyOf(positions)));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        if (fetcherThread != null) {
            fetcherThread.interrupt();
        }
    }
}
