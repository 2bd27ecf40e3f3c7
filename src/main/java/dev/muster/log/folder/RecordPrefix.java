package dev.muster.log.folder;

import com.ethlo.time.ITU;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The key and {@code seq} of a record, taken from its first bytes. Most lines of a folder are replaced versions, and
 * parsing them would be nearly all the work of reading or compacting it.
 */
public record RecordPrefix(String key, long seq) {
    private static final byte[] STREAM = ascii("{\"stream\":\"");
    private static final byte[] KEY = ascii("\",\"key\":\"");
    private static final byte[] SEQ = ascii("\",\"seq\":");
    private static final String TIME = "\"time\":\"";
    private static final int MOST_DIGITS = 18;

    /** Gives null for a line that does not begin as Muster begins its records. */
    public static @Nullable RecordPrefix of(byte[] json) {
        int keyStart = after(KEY, json, endOfText(json, after(STREAM, json, 0)));
        int keyEnd = endOfText(json, keyStart);
        long seq = number(json, after(SEQ, json, keyEnd));
        return seq < 0
                ? null
                : new RecordPrefix(new String(json, keyStart, keyEnd - keyStart, StandardCharsets.ISO_8859_1), seq);
    }

    /** The time in a record's header, or null if the line has none. */
    public static @Nullable Instant time(byte[] json) {
        String text = new String(json, StandardCharsets.ISO_8859_1);
        int field = text.indexOf(TIME);
        int end = text.indexOf('"', field + TIME.length());
        try {
            return field < 0 || end < 0
                    ? null
                    : ITU.parseDateTime(text.substring(field + TIME.length(), end))
                            .toInstant();
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The place after these bytes, or the end of the line if they are not at {@code from}. */
    private static int after(byte[] expected, byte[] json, int from) {
        int to = Math.min(json.length, from + expected.length);
        return Arrays.equals(json, from, to, expected, 0, expected.length) ? to : json.length;
    }

    /** The place of the next quote, or of an escape, which no stream and no key has. */
    private static int endOfText(byte[] json, int from) {
        int at = from;
        while (at < json.length && json[at] != '"' && json[at] != '\\') {
            at++;
        }
        return at;
    }

    /** The number that a comma ends; -1 if there is none. */
    private static long number(byte[] json, int from) {
        long value = 0;
        int at = from;
        for (; at < json.length && at - from < MOST_DIGITS && json[at] >= '0' && json[at] <= '9'; at++) {
            value = 10 * value + json[at] - '0';
        }
        return at > from && at < json.length && json[at] == ',' ? value : -1;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
