package dev.muster.connector.nomad;

import dev.muster.format.BadInput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Splits a response that does not end into lines, and tells other threads how long it has been waiting for more. */
final class Lines implements AutoCloseable {
    /** One plan is one line, at several kB for each allocation. */
    private static final int MAX_MIB = 128;

    private final InputStream body;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private volatile @Nullable Long waitingSince;
    private volatile boolean closed;

    Lines(InputStream body) {
        this.body = body;
    }

    /**
     * The next line, or null at the end. What precedes the end without a newline is cut off, and is dropped.
     *
     * @throws BadInput once it has skipped a line that is too long
     */
    byte @Nullable [] next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        boolean tooLong = false;
        while (position < limit || fill()) {
            int end = position;
            while (end < limit && buffer[end] != '\n') {
                end++;
            }
            tooLong |= line.size() + end - position > MAX_MIB << 20;
            if (!tooLong) {
                line.write(buffer, position, end - position);
            }
            position = end + 1;
            if (end < limit) {
                if (tooLong) {
                    throw new BadInput("it is longer than " + MAX_MIB + " MiB");
                }
                return line.toByteArray();
            }
        }
        return null;
    }

    private boolean fill() throws IOException {
        waitingSince = System.nanoTime();
        try {
            position = 0;
            limit = body.read(buffer);
            return limit >= 0;
        } finally {
            waitingSince = null;
        }
    }

    Duration waited() {
        Long since = waitingSince;
        return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    boolean closed() {
        return closed;
    }

    /** Also ends a read that is waiting. */
    @Override
    public void close() {
        closed = true;
        try {
            body.close();
        } catch (IOException e) {
            // The connection is being given up anyway.
        }
    }
}
