package dev.muster.connector.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.CountingInputStream;

/**
 * A file that may be packed with gzip, which shows in its first bytes.
 *
 * <p>The JDK unpacks it. Commons Compress would drop the last intact lines of an archive that is cut off or padded.
 */
final class Gzip implements Closeable {
    private static final byte[] MAGIC = {0x1f, (byte) 0x8b};
    private static final int MAX_IDLE_LINES = 100_000;
    private static final int MAX_IDLE_LINES_PER_BYTE = 10;

    private final CountingInputStream file;
    private final InputStream text;
    private final boolean packed;

    Gzip(InputStream raw) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw, MAGIC.length);
        byte[] start = peeked.readNBytes(MAGIC.length);
        peeked.unread(start);
        packed = Arrays.equals(start, MAGIC);
        file = new CountingInputStream(peeked) {
            /** Java 17 reads the next of several joined archives only if bytes are available, which a pipe may deny. */
            @Override
            public int available() {
                return 1;
            }
        };
        text = packed ? new GZIPInputStream(file, 1 << 13) : peeked;
    }

    /** The content, unpacked if need be. */
    InputStream text() {
        return text;
    }

    /**
     * Takes how many lines have given no update. A long line is passed over cheaply, but a megabyte can also unpack to half a
     * billion short ones, each of them a reject.
     *
     * @throws IOException if the file is made of little else
     */
    void checkIdleLines(long idleLines) throws IOException {
        if (packed && idleLines > Math.max(MAX_IDLE_LINES, MAX_IDLE_LINES_PER_BYTE * file.getByteCount())) {
            throw new IOException("it unpacks to more than " + MAX_IDLE_LINES + " lines without an update, over "
                    + MAX_IDLE_LINES_PER_BYTE + " for each of its bytes; if that is right, unpack it first");
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
