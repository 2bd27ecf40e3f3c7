package dev.muster.log.sink.folder;

import dev.muster.log.folder.LineChecksum;
import dev.muster.log.folder.StreamFolder;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Appends to one stream's {@code records.jsonl}, and notices when someone else has emptied, moved or deleted it. */
final class StreamFile implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final StreamFolder folder;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private @Nullable FileOutputStream file;
    private Generation generation;
    private long length;

    /** The sums of {@link LineChecksum} over all that this object has been given, and has flushed. */
    private long appendedSum;

    private long flushedSum;

    /** What the file's checksum has beyond {@link #flushedSum}; null if the file may hold a damaged record. */
    private @Nullable Long otherSum;

    /** @param checksum the {@link #checksum} that the file had at this length */
    StreamFile(StreamFolder folder, Generation generation, @Nullable Long checksum) {
        this.folder = folder;
        this.generation = generation;
        this.length = lengthOnDisk();
        this.otherSum = length == 0 ? Long.valueOf(0) : checksum;
    }

    StreamFolder folder() {
        return folder;
    }

    Generation generation() {
        return generation;
    }

    /** The bytes that have been flushed. */
    long length() {
        return length;
    }

    /** That of the flushed bytes, if the stream has one and they are known to hold no damaged record. */
    @Nullable
    Long checksum() {
        return otherSum == null || !LineChecksum.keptFor(folder.streamName()) ? null : otherSum + flushedSum;
    }

    long flushedSum() {
        return flushedSum;
    }

    void append(byte[] json) throws IOException {
        if (LineChecksum.keptFor(folder.streamName())) {
            appendedSum += LineChecksum.of(json);
        }
        buffer.writeBytes(json);
        buffer.write('\n');
        if (buffer.size() >= BUFFER_BYTES) {
            flush();
        }
    }

    /**
     * Writes the buffer, after checking the file's length: appending to an emptied file would hide the loss from
     * readers.
     *
     * @throws IOException if current rows are lost. The job then restarts, and a restored job writes them all again
     */
    void flush() throws IOException {
        if (lengthOnDisk() != length) {
            // A file that has grown has two writers, such as a paused TaskManager and its successor. Both must stop.
            if (folder.streamName().needsEveryRow() || lengthOnDisk() > length) {
                throw new IOException(folder.records() + " was emptied or changed by another program");
            }
            begin(Generation.empty(generation.number() + 1, generation.since()), null);
        }
        if (buffer.size() > 0) {
            if (file == null) {
                Files.createDirectories(folder.path());
                file = new FileOutputStream(folder.records().toFile(), true);
            }
            buffer.writeTo(file);
            length += buffer.size();
            flushedSum = appendedSum;
            buffer.reset();
        }
    }

    void sync() throws IOException {
        if (file != null) {
            file.getFD().sync();
        }
    }

    /** Starts a new generation, reopening the file since it has been replaced. */
    void begin(Generation next, @Nullable Long checksum) throws IOException {
        close();
        generation = next;
        otherSum = checksum == null ? null : checksum - flushedSum;
        length = lengthOnDisk();
    }

    private long lengthOnDisk() {
        return folder.records().toFile().length();
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
            file = null;
        }
    }
}
