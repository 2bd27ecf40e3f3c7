package dev.muster.connector.file;

import dev.muster.input.Decoded;
import dev.muster.input.JsonChunk;
import dev.muster.input.JsonSplitter;
import dev.muster.scheduler.LineDecoder;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the files of a replay, and gives each line its clock time. It blocks, so it has its own thread. */
final class ReplayFetcher {
    /** How many lines may wait for the first timestamp. Beyond that the input is unlikely to have any. */
    private static final int MAX_UNTIMED = 10_000;

    private static final int MAX_UNTIMED_BYTES = 8 << 20;

    /**
     * One chunk that has been read.
     *
     * @param size its bytes in the input, which bound the memory that its updates take
     * @param position null if a later run cannot continue from it
     * @param clock null if the input has shown no timestamp
     */
    record Entry(
            String file,
            long line,
            int size,
            ReplayPosition.@Nullable InFile position,
            Decoded decoded,
            @Nullable Long clock) {}

    /** Takes entries, and may block. */
    interface Taker {
        void take(Entry entry) throws InterruptedException;
    }

    private final LineDecoder decoder;
    private final ReplayPosition start;
    private final Taker taker;
    private final List<Entry> untimed = new ArrayList<>();
    private long untimedBytes;
    private @Nullable Long clock;

    ReplayFetcher(LineDecoder decoder, ReplayPosition start, Taker taker) {
        this.decoder = decoder;
        this.start = start;
        this.taker = taker;
        this.clock = start.clock();
    }

    void read(List<String> files) throws InterruptedException {
        for (String file : files) {
            read(file);
        }
        release();
    }

    private void read(String file) throws InterruptedException {
        JsonSplitter chunks = null;
        try (InputStream raw = file.equals(ReplayInput.STANDARD_INPUT) ? System.in : new FileInputStream(file);
                Gzip source = new Gzip(raw)) {
            chunks = decoder.split(source.text());
            read(file, source, chunks);
        } catch (IOException e) {
            Decoded rejected = new Decoded(null);
            rejected.reject("the rest of the file cannot be read: "
                    + (e instanceof EOFException ? "it breaks off" : e.getMessage()));
            add(file, chunks == null ? 1 : chunks.line(), 0, null, rejected);
        }
    }

    private void read(String file, Gzip source, JsonSplitter chunks) throws IOException, InterruptedException {
        boolean resumable = !file.equals(ReplayInput.STANDARD_INPUT);
        ReplayPosition.InFile known = start.files().get(file);
        Long checksum = null;
        for (JsonChunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
            // Every recording of Nomad starts with an empty object, so that tells no file from another.
            if (checksum == null && chunk.size() > "{}".length()) {
                checksum = chunks.checksum();
            }
            // A chunk that breaks off may be finished by the time of a resume, and is then read again.
            ReplayPosition.InFile position = resumable && checksum != null && !chunk.unfinished()
                    ? new ReplayPosition.InFile(chunk.line(), chunk.item(), checksum)
                    : null;
            if (known == null || position == null || !known.covers(position)) {
                Decoded decoded = decoder.decode(chunk);
                add(file, chunk.line(), chunk.size(), position, decoded);
                if (decoded.updates().isEmpty()) {
                    source.countIdleLine();
                }
            }
        }
    }

    private void add(String file, long line, int size, ReplayPosition.@Nullable InFile position, Decoded decoded)
            throws InterruptedException {
        Instant newest = decoded.newest();
        if (newest != null && (clock == null || newest.toEpochMilli() > clock)) {
            clock = newest.toEpochMilli();
        }
        Entry entry = new Entry(file, line, size, position, decoded, clock);
        if (clock != null && untimed.isEmpty()) {
            taker.take(entry);
            return;
        }
        untimed.add(entry);
        untimedBytes += decoded.updates().isEmpty() ? 0 : size;
        if (clock != null || untimed.size() >= MAX_UNTIMED || untimedBytes > MAX_UNTIMED_BYTES) {
            release();
        }
    }

    private void release() throws InterruptedException {
        for (Entry entry : untimed) {
            taker.take(new Entry(entry.file(), entry.line(), entry.size(), entry.position(), entry.decoded(), clock));
        }
        untimed.clear();
        untimedBytes = 0;
    }
}
