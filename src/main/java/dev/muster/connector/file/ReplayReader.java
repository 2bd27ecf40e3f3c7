package dev.muster.connector.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.format.Decoded;
import dev.muster.format.LineDecoder;
import dev.muster.model.Pulse;
import dev.muster.model.Reject;
import dev.muster.model.SourceState;
import dev.muster.model.Update;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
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
    private static final int QUEUED_LINES = 512;
    private static final int LINES_PER_WATERMARK = 256;

    private final List<String> files;
    private final LineDecoder decoder;
    private final boolean stayOpen;
    private final LineTally tally;
    private final Counter linesRead;

    private final BlockingQueue<ReplayFeed.Entry> queue = new ArrayBlockingQueue<>(QUEUED_LINES);
    private final CompletableFuture<Void> fed = new CompletableFuture<>();
    private final AtomicReference<CompletableFuture<Void>> available = new AtomicReference<>(new CompletableFuture<>());
    private final Map<String, ReplayPosition.InFile> positions = new HashMap<>();

    private @Nullable Thread feeder;
    private @Nullable Long clock;
    private boolean announced;
    private boolean ended;
    private int sinceWatermark;

    ReplayReader(List<String> files, LineDecoder decoder, boolean stayOpen, LineTally tally, Counter linesRead) {
        this.files = files;
        this.decoder = decoder;
        this.stayOpen = stayOpen;
        this.tally = tally;
        this.linesRead = linesRead;
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<ReplayPosition> splits) {
        ReplayPosition start = splits.get(0);
        clock = start.clock();
        positions.putAll(start.files());
        feeder = new Thread(() -> feed(start), "replay-feed");
        // A read of standard input cannot be interrupted, and must not keep the process alive.
        feeder.setDaemon(true);
        feeder.start();
    }

    private void feed(ReplayPosition start) {
        try {
            new ReplayFeed(decoder, start, entry -> {
                        queue.put(entry);
                        wake();
                    })
                    .read(files);
            fed.complete(null);
        } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
            fed.completeExceptionally(e);
        }
        wake();
    }

    private void wake() {
        requireNonNull(available.get()).complete(null);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        // Flink keeps waiting on the first future it was given, so one that is still open must not be replaced.
        CompletableFuture<Void> next = available.updateAndGet(last -> last.isDone() ? new CompletableFuture<>() : last);
        if (!queue.isEmpty() || (fed.isDone() && !ended)) {
            next.complete(null);
        }
        return next;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Update> output) {
        boolean allQueued = fed.isDone();
        ReplayFeed.Entry entry = queue.poll();
        if (entry != null) {
            emit(entry, output);
            if (++sinceWatermark >= LINES_PER_WATERMARK) {
                emitWatermark(output);
            }
            return InputStatus.MORE_AVAILABLE;
        }
        if (sinceWatermark > 0) {
            emitWatermark(output);
        }
        if (allQueued && !ended) {
            fed.join();
            ended = true;
            output.collect(pulse(SourceState.ENDED), now());
            output.emitWatermark(new Watermark(now()));
        }
        return ended && !stayOpen ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    private void emit(ReplayFeed.Entry entry, ReaderOutput<Update> output) {
        clock = entry.clock();
        if (!announced) {
            announced = true;
            output.collect(pulse(SourceState.CATCHING_UP), now());
        }
        Decoded decoded = entry.decoded();
        decoded.updates().forEach(update -> output.collect(update, now()));
        String cause = decoded.cause();
        if (cause != null) {
            output.collect(Update.of(new Reject(entry.file(), entry.line(), cause)), now());
        }
        if (entry.position() != null) {
            positions.put(entry.file(), entry.position());
        }
        if (!decoded.isBlank()) {
            linesRead.inc();
            tally.count(1, cause != null && decoded.updates().isEmpty() ? 1 : 0);
        }
    }

    private void emitWatermark(ReaderOutput<Update> output) {
        sinceWatermark = 0;
        output.emitWatermark(new Watermark(now() - 1));
    }

    private Update pulse(SourceState state) {
        return Update.of(new Pulse("replay", state, clock, null, 0, null));
    }

    private long now() {
        return requireNonNullElse(clock, 0L);
    }

    @Override
    public List<ReplayPosition> snapshotState(long checkpoint) {
        return feeder == null ? List.of() : List.of(new ReplayPosition(clock, Map.copyOf(positions)));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        if (feeder != null) {
            feeder.interrupt();
        }
    }
}
