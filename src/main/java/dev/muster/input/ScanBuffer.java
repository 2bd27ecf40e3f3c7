package dev.muster.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * The read buffer of {@link JsonSplitter}. It holds the current chunk and the bytes ahead of it. It reads only when
 * asked for a byte that it lacks, so a line on a pipe is passed on without waiting for the next one.
 */
final class ScanBuffer {
    static final int END = -1;

    /** Just over a power of two, so that a buffer that keeps doubling fits the longest line with little to spare. */
    private static final int READ_BYTES = 65 << 10;

    private final InputStream in;
    private byte[] bytes;
    private int start;
    private int kept;
    private int next;
    private int end;
    private boolean ended;

    ScanBuffer(InputStream in) {
        this.in = in;
        this.bytes = new byte[READ_BYTES];
    }

    /** Wraps text that is already in memory, and may overwrite it. */
    ScanBuffer(byte[] text) {
        this.in = InputStream.nullInputStream();
        this.bytes = text;
        this.end = text.length;
        this.ended = true;
    }

    /** The byte that lies this far ahead, or {@link #END}. */
    int peek(int ahead) throws IOException {
        while (next + ahead >= end) {
            if (!fill()) {
                return END;
            }
        }
        return bytes[next + ahead] & 0xff;
    }

    /** Starts a chunk at the next byte, and forgets the last one. */
    void begin() {
        start = next;
        kept = next;
    }

    /** Moves the next byte into the chunk. */
    void keep() {
        bytes[kept++] = bytes[next++];
    }

    /** Makes the next bytes the chunk. */
    void take(int count) {
        start = next;
        next += count;
        kept = next;
    }

    void skip(int count) {
        next += count;
    }

    /** The length of the chunk. */
    int size() {
        return kept - start;
    }

    long checksum() {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, start, size());
        return checksum.getValue();
    }

    Fields parseChunk(Projection projection) {
        return Fields.parse(bytes, start, size(), projection);
    }

    Fields parseAhead(int count, Projection projection) {
        return Fields.parse(bytes, next, count, projection);
    }

    /** How many bytes come before the next newline or the end. It gives up once they are more than a line may have. */
    int restOfLine() throws IOException {
        int length = 0;
        do {
            length = newline(next + length) - next;
        } while (next + length == end && length <= Limits.LINE_BYTES && fill());
        return length;
    }

    /** The offset of the first newline from {@code ahead} on, if it is buffered and a brace follows; otherwise -1. */
    int newlineBeforeBrace(int ahead) {
        int at = newline(next + ahead);
        return at + 1 < end && bytes[at + 1] == '{' ? at - next : -1;
    }

    /** Consumes the next bytes, and returns a copy of them. */
    byte[] cut(int count) {
        next += count;
        begin();
        return Arrays.copyOfRange(bytes, next - count, next);
    }

    private int newline(int from) {
        int at = from;
        while (at < end && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    private boolean fill() throws IOException {
        if (ended) {
            return false;
        }
        makeRoom();
        int count = in.read(bytes, end, Math.min(READ_BYTES, bytes.length - end));
        ended = count < 0;
        end += Math.max(0, count);
        return !ended;
    }

    /** Moves the chunk and the unread bytes to the front. The buffer grows for a long line, and shrinks after it. */
    private void makeRoom() {
        int chunk = size();
        int unread = end - next;
        byte[] target = bytes;
        if (chunk + unread == bytes.length) {
            target = new byte[2 * bytes.length];
        } else if (chunk + unread < READ_BYTES / 2 && bytes.length > READ_BYTES) {
            target = new byte[READ_BYTES];
        }
        move(start, target, 0, chunk);
        move(next, target, chunk, unread);
        bytes = target;
        start = 0;
        kept = chunk;
        next = chunk;
        end = chunk + unread;
    }

    private void move(int from, byte[] target, int to, int count) {
        if (target != bytes || from != to) {
            System.arraycopy(bytes, from, target, to, count);
        }
    }
}
