package dev.muster.log.journal;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Json;
import dev.muster.log.RecordLine;
import dev.muster.log.folder.ArchiveReader;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.row.StreamName;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A journal's files as one input: from the file that holds one time, up to another time, and then a heartbeat that moves
 * the clock there. The run may write and compact them meanwhile.
 *
 * <p>Each file begins with lines that the one before it had too. The journal's {@code seq} rises from line to line, so
 * those are the ones whose {@code seq} has been passed.
 */
public final class JournalInput extends InputStream {
    /** The lines of one file. */
    private record Lines(IOSupplier<byte @Nullable []> next, Closeable file, boolean last) {}

    private final StreamFolder folder;
    private final Instant until;
    private long number;
    private long lastSeq = -1;
    private @Nullable Lines lines;
    private ByteBuffer line = ByteBuffer.allocate(0);
    private boolean ended;

    /** @param first the number of the first file */
    public JournalInput(Path output, long first, Instant until) {
        this.folder = new StreamFolder(output, StreamName.JOURNAL);
        this.number = first;
        this.until = until;
    }

    /** The time of the first line of a file; {@code until} if it has none before then. */
    public static Instant firstTime(Path output, long number, Instant until) throws IOException {
        try (JournalInput journal = new JournalInput(output, number, until)) {
            byte[] json = journal.next();
            RecordLine first = json == null ? null : RecordLine.of(json);
            return requireNonNullElse(first == null ? null : first.time(), until);
        }
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(line.get()) : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int done = 0;
        while (done < length && fill()) {
            int count = Math.min(length - done, line.remaining());
            line.get(buffer, offset + done, count);
            done += count;
        }
        return done == 0 && length > 0 ? -1 : done;
    }

    /** It never waits for a writer. A reader that is told 0 would take it for an idle pipe. */
    @Override
    public int available() throws IOException {
        return fill() ? line.remaining() : 0;
    }

    private boolean fill() throws IOException {
        if (!line.hasRemaining() && !ended) {
            byte[] next = next();
            ended = next == null;
            next = next != null ? next : Json.bytes(Map.of("kind", "heartbeat", "time", until));
            line = ByteBuffer.allocate(next.length + 1)
                    .put(next)
                    .put((byte) '\n')
                    .flip();
        }
        return line.hasRemaining();
    }

    private byte @Nullable [] next() throws IOException {
        while (true) {
            if (lines == null) {
                lines = open();
            }
            byte[] json = lines.next().get();
            if (json == null) {
                if (lines.last()) {
                    return null;
                }
                close();
                number++;
                continue;
            }
            RecordLine record = RecordLine.of(json);
            if (record == null) {
                // The replay rejects a damaged line, and so the backtest learns of it.
                return json;
            }
            if (record.seq() > lastSeq) {
                lastSeq = record.seq();
                return isPast(record) ? null : json;
            }
        }
    }

    /** A {@code seq} is at least the time in microseconds, which spares parsing nearly every time. */
    private boolean isPast(RecordLine record) {
        Instant time = record.seq() / 1000 > until.toEpochMilli() ? record.time() : null;
        return time != null && time.isAfter(until);
    }

    /** A compaction puts the archive in place before it replaces the current file, so that is opened first. */
    private Lines open() throws IOException {
        FileTail current = new FileTail(folder.records());
        Optional<Segment> archive = folder.archives().stream()
                .filter(segment -> segment.number() >= number)
                .findFirst();
        if (archive.isEmpty()) {
            return new Lines(current::next, current::close, true);
        }
        current.close();
        if (archive.get().number() > number) {
            throw new IOException("the file before " + archive.get().file() + " is gone");
        }
        ArchiveReader reader = new ArchiveReader(archive.get().file());
        return new Lines(reader::next, reader, false);
    }

    @Override
    public void close() throws IOException {
        if (lines != null) {
            lines.file().close();
            lines = null;
        }
    }
}
