package dev.muster.log.folder;

import dev.muster.log.ByteSearch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the complete lines of a growing file through one open channel, so replacing the file does not affect it. */
public final class FileTail implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final FileChannel channel;
    private final long end;
    private ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).limit(0);
    private long fetched;
    private long offset;
    private ByteBuffer lastLine = Bookmark.START.lastLine();

    /**
     * How far a file has been read.
     *
     * @param lastLine the line that ends there. It holds a {@code seq}, so a file that was cut back or replaced does
     *     not have it in the same place, even when it has grown as long again
     */
    public record Bookmark(long offset, ByteBuffer lastLine) {
        public static final Bookmark START = new Bookmark(0, ByteBuffer.allocate(0));
    }

    /** Reads to the end that the file has now, or a busy writer could keep the reader here for ever. */
    public FileTail(Path file) throws IOException {
        this(file, Long.MAX_VALUE);
    }

    /** Reads no further than an offset. */
    public FileTail(Path file, long limit) throws IOException {
        channel = FileChannel.open(file);
        end = Math.min(limit, channel.size());
    }

    /** Whether this is still the file that the bookmark was made in. */
    public boolean holds(Bookmark bookmark) throws IOException {
        if (bookmark.offset() == 0) {
            return true;
        }
        ByteBuffer found = ByteBuffer.allocate(bookmark.lastLine().remaining() + 1);
        if (!ReversedLines.readFully(channel, found, bookmark.offset() - found.capacity())) {
            return false;
        }
        int newline = found.capacity() - 1;
        return found.get(newline) == '\n' && found.slice(0, newline).equals(bookmark.lastLine());
    }

    /** Continues from a bookmark, which {@link #holds} must have accepted. */
    public void seek(Bookmark bookmark) {
        chunk.limit(0);
        fetched = bookmark.offset();
        offset = bookmark.offset();
        lastLine = bookmark.lastLine();
    }

    /** Goes on with the first line that starts after an offset. */
    public void skipPast(long position) throws IOException {
        seek(new Bookmark(position, lastLine));
        next();
    }

    /** Takes a line that lies in a buffer which is reused, and says whether to go on. */
    public interface Visitor {
        boolean line(byte[] bytes, int from, int to);
    }

    /**
     * Visits the lines before an offset, the last first. If the visitor takes them all and they have this {@link
     * LineChecksum}, it continues from that offset. Otherwise it stays where it was, and returns false.
     */
    public boolean skipIfIntact(long length, long checksum, Visitor visitor) throws IOException {
        long[] sum = {0};
        List<ByteBuffer> last = new ArrayList<>();
        boolean whole = ReversedLines.visit(channel, length, (bytes, from, to) -> {
            if (last.isEmpty()) {
                last.add(ByteBuffer.wrap(Arrays.copyOfRange(bytes, from, to)));
            }
            sum[0] += LineChecksum.of(bytes, from, to);
            return visitor.line(bytes, from, to);
        });
        boolean intact = whole && !last.isEmpty() && sum[0] == checksum;
        if (intact) {
            seek(new Bookmark(length, last.get(0)));
        }
        return intact;
    }

    /** The next line without its newline, or null if only an unfinished one is left. */
    public byte @Nullable [] next() throws IOException {
        int searched = 0;
        do {
            byte[] bytes = chunk.array();
            int from = chunk.position();
            int limit = chunk.limit();
            int at = ByteSearch.indexOf(bytes, from + searched, limit, '\n', '\n');
            if (at < limit) {
                byte[] line = Arrays.copyOfRange(bytes, from, at);
                chunk.position(at + 1);
                offset += line.length + 1;
                lastLine = ByteBuffer.wrap(line);
                return line;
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
        chunk.limit((int) Math.min(chunk.capacity(), chunk.position() + Math.max(0, end - fetched)));
        int count = Math.max(0, channel.read(chunk, fetched));
        chunk.flip();
        fetched += count;
        return count > 0;
    }

    /** Where the last line that was returned ends. */
    public long offset() {
        return offset;
    }

    public Bookmark bookmark() {
        return new Bookmark(offset, lastLine);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
