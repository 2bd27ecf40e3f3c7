package dev.muster.log.sink.folder;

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

    StreamFile(StreamFolder folder, Generation generation) {
        this.folder = folder;
        this.generation = generation;
        this.length = lengthOnDisk();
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
            begin(Generation.empty(generation.number() + 1, generation.since()));
        }
        if (buffer.size() > 0) {
            if (file == null) {
                Files.createDirectories(folder.path());
                file = new FileOutputStream(folder.records().toFile(), true);
            }
            buffer.writeTo(file);
            length += buffer.size();
            buffer.reset();
        }
    }

    void sync() throws IOException {
        if (file != null) {
            file.getFD().sync();
        }
    }

    /** Starts a new generation, reopening the file since it has been replaced. */
    void begin(Generation next) throws IOException {
        close();
        generation = next;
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
