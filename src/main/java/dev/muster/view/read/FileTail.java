package dev.muster.view.read;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the finished lines that one file gains. */
final class FileTail implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final FileChannel channel;
    private final long end;
    private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).limit(0);
    private long fetched;
    private Bookmark bookmark;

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
        bookmark = from;
    }

    /** The next line without its newline, or null if only an unfinished one is left. */
    byte @Nullable [] next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream(0);
        while (chunk.hasRemaining() || fetch()) {
            byte[] bytes = chunk.array();
            int from = chunk.position();
            int to = from;
            while (to < chunk.limit() && bytes[to] != '\n') {
                to++;
            }
            line.write(bytes, from, to - from);
            chunk.position(Math.min(to + 1, chunk.limit()));
            if (to < chunk.limit()) {
                byte[] whole = line.toByteArray();
                bookmark = new Bookmark(bookmark.offset() + whole.length + 1, ByteBuffer.wrap(whole));
                return whole;
            }
        }
        return null;
    }

    private boolean fetch() throws IOException {
        chunk.clear();
        int count = fetched < end ? Math.max(0, channel.read(chunk, fetched)) : 0;
        chunk.flip();
        fetched += count;
        return count > 0;
    }

    Bookmark bookmark() {
        return bookmark;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
