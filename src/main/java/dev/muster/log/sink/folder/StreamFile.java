package dev.muster.log.sink.folder;

import dev.muster.log.folder.StreamFolder;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** Appends to one stream's {@code records.jsonl}, and notices when someone else has emptied, moved or deleted it. */
final class StreamFile implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final StreamFolder folder;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private @Nullable FileOutputStream file;
    private Generation generation;
    private long length;

    /** Of the flushed bytes; null if they may hold a damaged record, or the stream has none. */
    private @Nullable Checksum checksum;

    /** @param expected the {@link #checksum} that the file had at this length */
    StreamFile(StreamFolder folder, Generation generation, @Nullable Long expected) throws IOException {
        this.folder = folder;
        this.generation = generation;
        this.length = lengthOnDisk();
        this.checksum = checksumOnDisk(expected != null);
        if (length > 0 && !Objects.equals(checksum(), expected)) {
            checksum = null;
        }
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

    @Nullable
    Long checksum() {
        return checksum == null ? null : checksum.getValue();
    }

    void append(byte[] json) throws IOException {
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
            begin(Generation.empty(generation.number() + 1, generation.since()), false);
        }
        if (buffer.size() > 0) {
            if (file == null) {
                Files.createDirectories(folder.path());
                file = new FileOutputStream(folder.records().toFile(), true);
            }
            buffer.writeTo(checksum == null ? file : new CheckedOutputStream(file, checksum));
            length += buffer.size();
            buffer.reset();
        }
    }

    void sync() throws IOException {
        if (file != null) {
            file.getFD().sync();
        }
    }

    /**
     * Starts a new generation, reopening the file since it has been replaced.
     *
     * @param intact whether the new file is known to hold no damaged record
     */
    void begin(Generation next, boolean intact) throws IOException {
        close();
        generation = next;
        length = lengthOnDisk();
        checksum = checksumOnDisk(intact);
    }

    private @Nullable Checksum checksumOnDisk(boolean intact) throws IOException {
        return (intact || length == 0) && ContentChecksum.keptFor(folder.streamName())
                ? ContentChecksum.of(folder.records(), length)
                : null;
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
