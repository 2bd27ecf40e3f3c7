package dev.muster.view.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the finished lines that one file gains. */
final class FileTail implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final FileChannel channel;
    private final long end;
    private ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).limit(0);
    private long fetched;
    private long offset;
    private ByteBuffer lastLine;

    /**
     * How far a file has been read.
     *
     * @param lastLine the line that ends there. It holds a {@code seq}, so a file that was cut back or replaced does
     *     not have it in the same place, even when it has grown as long again
     */
    record Bookmark(long offset, ByteBuffer lastLine) {
        static final Bookmark START = new Bookmark(0, ByteBuffer.allocate(0));

        boolean holdsIn(Path file) throws IOException {
            if (offset == 0) {
                return true;
            }
            try (InputStream in = Files.newInputStream(file)) {
                if (Files.size(file) < offset) {
                    return false;
                }
                in.skipNBytes(offset - lastLine.remaining() - 1);
                return ByteBuffer.wrap(in.readNBytes(lastLine.remaining())).equals(lastLine) && in.read() == '\n';
            } catch (NoSuchFileException e) {
                return false;
            }
        }
    }

    FileTail(Path file, Bookmark from) throws IOException {
        channel = FileChannel.open(file);
        // A fixed end, or a busy writer could keep the reader here for ever.
        end = channel.size();
        fetched = from.offset();
        offset = from.offset();
        lastLine = from.lastLine();
    }

    /** The next line without its newline, or null if only an unfinished one is left. */
    byte @Nullable [] next() throws IOException {
        int searched = 0;
        do {
            byte[] bytes = chunk.array();
            int from = chunk.position();
            int limit = chunk.limit();
            for (int at = from + searched; at < limit; at++) {
                if (bytes[at] == '\n') {
                    byte[] line = Arrays.copyOfRange(bytes, from, at);
                    chunk.position(at + 1);
                    offset += line.length + 1;
                    lastLine = ByteBuffer.wrap(line);
                    return line;
                }
            }
            searched = chunk.remaining();
        } while (fetch());
        return null;
    }

    /** Adds more of the file to the unfinished line in the chunk. */
    private boolean fetch() throws IOException {
        chunk = chunk.remaining() == chunk.capacity()
                ? ByteBuffer.allocate(2 * chunk.capacity()).put(chunk)
                : chunk.compact();
        int count = fetched < end ? Math.max(0, channel.read(chunk, fetched)) : 0;
        chunk.flip();
        fetched += count;
        return count > 0;
    }

    Bookmark bookmark() {
        return new Bookmark(offset, lastLine);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
