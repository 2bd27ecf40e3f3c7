package dev.muster.scheduler;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.FutureTime;
import dev.muster.input.JsonChunk;
import dev.muster.input.JsonSplitter;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.input.Utf16;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decodes input in a given format, or in whichever format each object has. It is thread-safe. */
public final class LineDecoder {
    private static final Projection ANY_FORMAT =
            Schedulers.ALL.stream().map(Scheduler::projection).reduce(Projection.of(), Projection::and);

    private final @Nullable Scheduler fixed;

    /** Takes a format's name, or {@link Schedulers#AUTO}. */
    public LineDecoder(String format) {
        this.fixed = format.equals(Schedulers.AUTO) ? null : Schedulers.named(format);
    }

    /** Cuts a stream of UTF-8 or UTF-16 text into the chunks that {@link #decode(JsonChunk)} takes. */
    public JsonSplitter split(InputStream text) throws IOException {
        return new JsonSplitter(Utf16.toUtf8(text), ANY_FORMAT);
    }

    /** Never throws: what is wrong with the chunk is in the result. */
    public Decoded decode(JsonChunk chunk) {
        return decode(chunk, null);
    }

    /** Decodes a chunk again whose time has turned out to be in the future. */
    public Decoded decode(JsonChunk chunk, @Nullable FutureTime future) {
        Decoded out = start(null, future);
        decode(chunk, future, out);
        return out;
    }

    /**
     * Decodes a message, which may hold whatever a file may. It never throws.
     *
     * @param arrival the time that its transport gave it, if any
     */
    public Decoded decode(byte[] message, @Nullable Instant arrival) {
        return decode(message, arrival, null);
    }

    /** Decodes a message again whose time has turned out to be in the future. */
    public Decoded decode(byte[] message, @Nullable Instant arrival, @Nullable FutureTime future) {
        Decoded out = start(arrival, future);
        Fields only = onlyObject(message);
        if (only != null) {
            decode(only, future, out);
            return out;
        }
        try {
            JsonSplitter chunks = split(new ByteArrayInputStream(message));
            for (JsonChunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                decode(chunk, future, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Reading from memory cannot fail", e);
        }
        return out;
    }

    private static Decoded start(@Nullable Instant arrival, @Nullable FutureTime future) {
        if (future == null) {
            return new Decoded(arrival);
        }
        Decoded out = new Decoded(arrival == null ? null : future.correct(arrival));
        out.reject("its time is in the future, so it was applied at the clock; check the sender's clock");
        return out;
    }

    /** Fast path for a message of exactly one object, which needs no splitter or buffer. Null for any other. */
    private static @Nullable Fields onlyObject(byte[] message) {
        try {
            boolean likely = message.length > 0 && message.length <= Limits.LINE_BYTES && message[0] == '{';
            return likely ? Fields.parse(message, ANY_FORMAT) : null;
        } catch (BadInput notOneObject) {
            return null;
        }
    }

    private void decode(JsonChunk chunk, @Nullable FutureTime future, Decoded out) {
        out.startItem(chunk.item());
        if (chunk.value() != null) {
            decode(chunk.value(), future, out);
        } else {
            out.reject(requireNonNull(chunk.fault()));
        }
    }

    private void decode(Fields line, @Nullable FutureTime future, Decoded out) {
        try {
            (fixed != null ? fixed : detect(line)).decode(future == null ? line : line.correcting(future), out);
        } catch (BadInput e) {
            out.reject(e.getMessage());
        } catch (RuntimeException e) {
            // Failing the job would only bring the same line back after each restart.
            out.reject("the decoder failed on it with " + e.getClass().getSimpleName());
        }
    }

    private static Scheduler detect(Fields line) {
        for (Scheduler scheduler : Schedulers.ALL) {
            if (scheduler.recognizes(line)) {
                return scheduler;
            }
        }
        throw new BadInput("it has no \"kind\" and is in none of the formats " + String.join(", ", Schedulers.names()));
    }
}
