package dev.muster.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decodes lines in a given format, or in whichever format each one has. It is thread-safe. */
public final class LineDecoder {
    private final @Nullable Format fixed;

    /** Takes a format's name, or {@link Formats#AUTO}. */
    public LineDecoder(String format) {
        this.fixed = format.equals(Formats.AUTO) ? null : Formats.named(format);
    }

    /** Never throws: what is wrong with the line is in the result. A blank line gives an empty result. */
    public Decoded decode(byte[] line, @Nullable Instant arrival) {
        Decoded out = new Decoded(arrival);
        try {
            out.attempt(() -> {
                JsonNode tree = Json.parse(line);
                if (tree.isMissingNode()) {
                    out.markBlank();
                } else {
                    decode(Fields.of(tree), out);
                }
            });
        } catch (RuntimeException e) {
            // Failing the job would only bring the same line back after each restart.
            out.reject("the decoder failed on it with " + e.getClass().getSimpleName());
        }
        return out;
    }

    private void decode(Fields line, Decoded out) {
        if (fixed != null) {
            fixed.decode(line, out);
            return;
        }
        for (Format format : Formats.ALL) {
            if (format.recognizes(line)) {
                format.decode(line, out);
                return;
            }
        }
        throw new BadInput("it has no \"kind\" and is in none of the formats " + String.join(", ", Formats.names()));
    }
}
