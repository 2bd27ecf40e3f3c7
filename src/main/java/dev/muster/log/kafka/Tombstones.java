package dev.muster.log.kafka;

import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/** A tombstone has no value, so a header carries its {@code seq}, in decimal. */
public final class Tombstones {
    private static final String HEADER = "muster-seq";

    private Tombstones() {}

    public static Header header(long seq) {
        return new RecordHeader(HEADER, Long.toString(seq).getBytes(StandardCharsets.US_ASCII));
    }

    /** Empty for a tombstone of another program, or of a release up to 0.2.0. */
    public static OptionalLong seq(Headers headers) {
        Header header = headers.lastHeader(HEADER);
        try {
            return header == null || header.value() == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(new String(header.value(), StandardCharsets.US_ASCII)));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
