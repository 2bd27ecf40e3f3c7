package dev.muster.connector.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.CountingInputStream;

/**
 * Reads a file, and decompresses it if it starts with gzip's magic number.
 *
 * <p>It uses the JDK, because Commons Compress drops the last intact lines of a truncated or padded archive.
 */
final class Gzip implements Closeable {
    private static final byte[] MAGIC = {0x1f, (byte) 0x8b};
    private static final int MAX_LINES_WITHOUT_UPDATE = 100_000;
    private static final int MAX_LINES_PER_BYTE = 10;

    private final CountingInputStream file;
    private final InputStream text;
    private final boolean compressed;

    Gzip(InputStream raw) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw, MAGIC.length);
        byte[] start = peeked.readNBytes(MAGIC.length);
        peeked.unread(start);
        compressed = Arrays.equals(start, MAGIC);
        file = new CountingInputStream(peeked) {
            /** Java 17 stops between concatenated gzip members if this is 0, as it can be for a pipe. */
            @Override
            public int available() {
                return 1;
            }
        };
        text = compressed ? new GZIPInputStream(file, 1 << 13) : peeked;
    }

    /** The decompressed content. */
    InputStream text() {
        return text;
    }

    /**
     * Guards against a decompression bomb: a megabyte can expand to half a billion short lines, each of them a reject.
     *
     * @throws IOException if the lines that gave no update are out of proportion to the compressed size
     */
    void checkExpansion(long linesWithoutUpdate) throws IOException {
        if (compressed
                && linesWithoutUpdate > Math.max(MAX_LINES_WITHOUT_UPDATE, MAX_LINES_PER_BYTE * file.getByteCount())) {
            throw new IOException(
                    "it unpacks to more than " + MAX_LINES_WITHOUT_UPDATE + " lines without an update, over "
                            + MAX_LINES_PER_BYTE + " for each of its bytes; if that is right, unpack it first");
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
