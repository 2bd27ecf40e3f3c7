package dev.muster.connector.file;

import static java.util.Objects.requireNonNull;

import dev.muster.connector.OrderedPool;
import dev.muster.connector.file.ReplayClock.Line;
import dev.muster.connector.file.ReplayFetcher.Entry;
import dev.muster.input.JsonChunk;
import dev.muster.input.JsonLines;
import dev.muster.input.JsonSplitter;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import dev.muster.serial.ValuePacker;
import dev.muster.state.cluster.Job;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes one file, JSON Lines in parallel, and passes its lines to the {@link ReplayClock} in order. */
final class FileDecoder implements AutoCloseable {
    private static final ThreadLocal<ValuePacker<Update>> PACKERS =
            ThreadLocal.withInitial(() -> new ValuePacker<>(Update.class));

    private final String file;
    private final ReplayPosition.@Nullable InFile known;
    private final LineDecoder decoder;
    private final ReplayClock clock;
    private final OrderedPool<List<Line>> pool = new OrderedPool<>("replay-decode", this::take);

    private @Nullable JsonSplitter chunks;

    /** Identifies the file in a {@link ReplayPosition.InFile}. Set before the pool's threads first read it. */
    private @Nullable Long checksum;

    private long linesWithoutUpdate;

    /** @param known how far an earlier run has read it */
    FileDecoder(String file, ReplayPosition.@Nullable InFile known, LineDecoder decoder, ReplayClock clock) {
        this.file = file;
        this.known = known;
        this.decoder = decoder;
        this.clock = clock;
    }

    /** Reads to the end. On a read error, the lines before it are still passed on. */
    void read(InputStream raw) throws IOException, InterruptedException {
        try (Gzip source = new Gzip(pool.drainingWhenIdle(raw))) {
            JsonSplitter splitter = decoder.split(source.text());
            chunks = splitter;
            while (readNext(splitter)) {
                source.checkExpansion(linesWithoutUpdate);
            }
        } catch (IOException e) {
            pool.drain();
            throw e;
        }
    }

    /** The line that has been reached. */
    long line() {
        return chunks == null ? 1 : chunks.line();
    }

    private boolean readNext(JsonSplitter splitter) throws IOException, InterruptedException {
        JsonLines lines = checksum == null ? null : splitter.nextLines();
        if (lines != null) {
            pool.submit(lines.size(), () -> decode(lines));
            return true;
        }
        pool.drain();
        JsonChunk chunk = splitter.next();
        if (chunk == null) {
            return false;
        }
        // Every recording of Nomad starts with an empty object, whose checksum would not identify the file.
        if (checksum == null && chunk.size() > "{}".length()) {
            checksum = splitter.checksum();
        }
        Entry entry = decode(chunk);
        if (entry != null) {
            take(List.of(new Line(entry, () -> chunk)));
        }
        return true;
    }

    /** Keeps a line's text and not its tree, which each young collection would copy while the batch waits. */
    private List<Line> decode(JsonLines batch) {
        ValuePacker<Update> packer = PACKERS.get();
        List<Line> lines = new ArrayList<>(batch.count());
        for (int i = 0; i < batch.count(); i++) {
            int index = i;
            List<JsonChunk> chunks = batch.chunks(index);
            for (JsonChunk chunk : chunks) {
                Entry entry = decode(chunk);
                if (entry != null) {
                    entry.decoded().updates().replaceAll(update -> packed(update, packer));
                    lines.add(new Line(
                            entry,
                            chunks.size() > 1
                                    ? () -> chunk
                                    : () -> batch.chunks(index).get(0)));
                }
            }
        }
        return lines;
    }

    /** Null for a chunk before the restored position. */
    private @Nullable Entry decode(JsonChunk chunk) {
        // A truncated chunk gets no position: the file may have grown by the next resume, which must read it again.
        ReplayPosition.InFile position =
                checksum == null || chunk.unfinished() || file.equals(ReplayInput.STANDARD_INPUT)
                        ? null
                        : new ReplayPosition.InFile(chunk.line(), chunk.item(), checksum);
        return known != null && position != null && known.covers(position)
                ? null
                : new Entry(file, chunk.line(), chunk.size(), position, decoder.decode(chunk), null);
    }

    /**
     * Packs what nobody looks into on its way. The intake completes some tasks, requests and a scheduler's own updates,
     * and the reader tells a backtest of a periodic job's schedule.
     */
    private static Update packed(Update update, ValuePacker<Update> packer) {
        Job job = update.job();
        return (job != null ? job.schedule() == null : update.task() != null && !update.lacksNodeName())
                ? Update.of(new Update.Packed(requireNonNull(update.jobKey()), packer.pack(update)))
                : update;
    }

    private void take(List<Line> lines) throws InterruptedException {
        for (Line line : lines) {
            clock.add(line);
            if (line.entry().decoded().updates().isEmpty()) {
                linesWithoutUpdate++;
            }
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
