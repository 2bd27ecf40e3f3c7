package dev.muster.scheduler.nomad.live;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A streaming response body that exposes how long the current read has blocked, to detect a stalled stream. */
final class WatchedBody extends FilterInputStream {
    private volatile @Nullable Long waitingSince;
    private volatile boolean closed;

    WatchedBody(InputStream body) {
        super(body);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        waitingSince = System.nanoTime();
        try {
            return super.read(buffer, offset, length);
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
            super.close();
        } catch (IOException e) {
            // The connection is being given up anyway.
        }
    }
}
