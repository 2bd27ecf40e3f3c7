package dev.muster.connector.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into lines of bytes, so that bad UTF-8 or an enormous line spoils only that line. */
final class Lines implements AutoCloseable {
    /** One Nomad plan is one line, at a few kilobytes per allocation. */
    static final int MAX_BYTES = 128 << 20;

    private final InputStream in;
    private final int maxBytes;
    private final byte[] buffer = new byte[1 << 16];
    private int from;
    private int to;

    /** One line without its end. If it was too long, it is cut and the bytes are only its start. */
    static final class Line {
        final byte[] bytes;
        final boolean cut;

        private Line(byte[] bytes, boolean cut) {
            this.bytes = bytes;
            this.cut = cut;
        }
    }

    /** Reads a stream, unpacking it if it starts as gzip does. */
    Lines(InputStream raw, int maxBytes) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw, 2);
        byte[] magic = peeked.readNBytes(2);
        peeked.unread(magic);
        boolean gzip = magic.length == 2 && magic[0] == (byte) 0x1f && magic[1] == (byte) 0x8b;
        this.in = gzip ? new GZIPInputStream(peeked, buffer.length) : peeked;
        this.maxBytes = maxBytes;
    }

    /** The next line, or null at the end. */
    @Nullable
    Line next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream(256);
        boolean cut = false;
        while (from < to || fill()) {
            int end = from;
            while (end < to && buffer[end] != '\n') {
                end++;
            }
            cut |= line.size() + end - from > maxBytes;
            if (!cut) {
                line.write(buffer, from, end - from);
            }
            from = Math.min(end + 1, to);
            if (end < to) {
                return new Line(line.toByteArray(), cut);
            }
        }
        return line.size() > 0 || cut ? new Line(line.toByteArray(), cut) : null;
    }

    private boolean fill() throws IOException {
        from = 0;
        to = Math.max(0, in.read(buffer));
        return to > 0;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
