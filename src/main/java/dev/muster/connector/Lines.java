package dev.muster.connector;

import dev.muster.input.BadInput;
import dev.muster.input.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into lines of bytes, so that bad UTF-8 or an enormous line spoils only that line. */
public final class Lines {
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int from;
    private int to;
    private boolean ended;

    public Lines(InputStream in) {
        this.in = in;
    }

    /**
     * The next line without its newline, or null at the end.
     *
     * @throws BadInput once it has skipped a line that is too long
     */
    public byte @Nullable [] next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream(256);
        boolean tooLong = false;
        boolean whole = false;
        while (!whole && (from < to || fill())) {
            int end = from;
            while (end < to && buffer[end] != '\n') {
                end++;
            }
            tooLong |= line.size() + end - from > Limits.LINE_BYTES;
            if (!tooLong) {
                line.write(buffer, from, end - from);
            }
            whole = end < to;
            from = end + 1;
        }
        if (tooLong) {
            throw new BadInput(Limits.lineTooLong());
        }
        return whole || line.size() > 0 ? line.toByteArray() : null;
    }

    /** Whether the stream has ended. If this is true right after {@link #next}, that line had no newline. */
    public boolean ended() {
        return ended;
    }

    private boolean fill() throws IOException {
        from = 0;
        to = ended ? -1 : in.read(buffer);
        ended = to < 0;
        return !ended;
    }
}
