package dev.muster.connector.file;

import dev.muster.connector.OrderedPool;
import dev.muster.connector.file.ReplayFetcher.Entry;
import dev.muster.input.Decoded;
import dev.muster.input.JsonChunk;
import dev.muster.input.JsonLines;
import dev.muster.input.JsonSplitter;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import dev.muster.serial.ValuePacker;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes one file, JSON Lines in parallel, and passes its lines to the {@link ReplayClock} in order. */
final class FileDecoder implements AutoCloseable {
    private static final ThreadLocal<ValuePacker<Update>> PACKERS =
            ThreadLocal.withInitial(() -> new ValuePacker<>(Update.class));

    private record Line(Entry entry, JsonChunk chunk) {}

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
            pool.submit(lines.size(), () -> packed(decode(lines.chunks())));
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
        take(decode(List.of(chunk)));
        return true;
    }

    /** Decodes the chunks, skipping those before the restored position. */
    private List<Line> decode(List<JsonChunk> read) {
        List<Line> lines = new ArrayList<>(read.size());
        for (JsonChunk chunk : read) {
            // A truncated chunk gets no position: the file may have grown by the next resume, which must read it again.
            ReplayPosition.InFile position =
                    checksum == null || chunk.unfinished() || file.equals(ReplayInput.STANDARD_INPUT)
                            ? null
                            : new ReplayPosition.InFile(chunk.line(), chunk.item(), checksum);
            if (known == null || position == null || !known.covers(position)) {
                Decoded decoded = decoder.decode(chunk);
                lines.add(new Line(new Entry(file, chunk.line(), chunk.size(), position, decoded, null), chunk));
            }
        }
        return lines;
    }

    /** A periodic job stays unpacked, because the reader tells a backtest of its schedule. */
    private static List<Line> packed(List<Line> lines) {
        ValuePacker<Update> packer = PACKERS.get();
        for (Line line : lines) {
            line.entry().decoded().updates().replaceAll(update -> {
                JobId job = update.jobId();
                Job spec = update.job();
                return job == null || (spec != null && spec.schedule() != null)
                        ? update
                        : Update.of(new Update.Packed(job.key().hashCode(), packer.pack(update)));
            });
        }
        return lines;
    }

    private void take(List<Line> lines) throws InterruptedException {
        for (Line line : lines) {
            clock.add(line.entry(), line.chunk());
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
