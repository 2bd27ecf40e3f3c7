package dev.muster.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Discards what is written once the reader of a pipe has gone, as {@code head} does when it has seen enough. Every other
 * failure, such as a full disk, is thrown.
 *
 * <p>Java has no exception type for EPIPE, so it is matched by the OS error message, which the launcher keeps English.
 */
final class ClosablePipe extends FilterOutputStream {
    ClosablePipe(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            if (!"Broken pipe".equals(e.getMessage())) {
                throw e;
            }
            out = OutputStream.nullOutputStream();
        }
    }
}
