package dev.muster.connector;

import dev.muster.format.BadInput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into lines of bytes, so that bad UTF-8 or an enormous line spoils only that line. */
public final class Lines {
    /** One Nomad plan is one line, at a few kilobytes per allocation. */
    private static final int MAX_MIB = 128;

    private final InputStream in;
    private final int maxMib;
    private final byte[] buffer = new byte[1 << 16];
    private int from;
    private int to;
    private boolean ended;

    public Lines(InputStream in) {
        this(in, MAX_MIB);
    }

    Lines(InputStream in, int maxMib) {
        this.in = in;
        this.maxMib = maxMib;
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
            tooLong |= line.size() + end - from > maxMib << 20;
            if (!tooLong) {
                line.write(buffer, from, end - from);
            }
            whole = end < to;
            from = end + 1;
        }
        if (tooLong) {
            throw new BadInput("the line is longer than " + maxMib + " MiB");
        }
        return whole || line.size() > 0 ? line.toByteArray() : null;
    }

    /** Whether the stream has ended. A line that {@link #next} gave as it did had no newline. */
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
