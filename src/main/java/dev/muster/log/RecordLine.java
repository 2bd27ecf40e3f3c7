package dev.muster.log;

import dev.muster.input.Times;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A record that has not been parsed. Most lines of a folder are replaced versions, and parsing them would be nearly all
 * the work of reading or compacting it.
 *
 * <p>The key and {@code seq} are taken from the first bytes, where {@link RecordWriter} puts them. Other fields are found by
 * walking the record's top level, past strings and nested values, so that nothing in those can pass for a field.
 */
public final class RecordLine implements Versioned {
    private static final byte[] STREAM = ascii("{\"stream\":\"");
    private static final byte[] KEY = ascii("\",\"key\":\"");
    private static final byte[] SEQ = ascii("\",\"seq\":");
    private static final byte[] EPOCH = ascii(",\"epoch\":");
    private static final byte[] AFTER_EPOCH = ascii(",\"time\":\"");
    private static final byte[] CLUSTER = ascii("\",\"cluster\":\"");
    private static final byte[] REMOVAL = ascii("\",\"deleted\":true");
    private static final Field TIME = new Field("time");
    private static final Field DELETED = new Field("deleted");
    private static final byte[] TRUE = ascii("true");
    private static final byte[] QUOTE = ascii("\"");
    private static final int MAX_DIGITS = 18;

    private final byte[] json;
    private final int keyStart;
    private final int keyEnd;
    private final long seq;

    /** The name of a top-level field, encoded once. */
    public static final class Field {
        private final byte[] token;

        public Field(String name) {
            token = ascii('"' + name + "\":");
        }
    }

    private RecordLine(byte[] json, int keyStart, int keyEnd, long seq) {
        this.json = json;
        this.keyStart = keyStart;
        this.keyEnd = keyEnd;
        this.seq = seq;
    }

    /** Wraps a line without copying it, or gives null if it does not begin as Muster begins its records. */
    public static @Nullable RecordLine of(byte[] json) {
        int keyStart = after(KEY, json, endOfPlainText(json, after(STREAM, json, 0)));
        int keyEnd = endOfPlainText(json, keyStart);
        long seq = number(json, after(SEQ, json, keyEnd));
        return seq < 0 ? null : new RecordLine(json, keyStart, keyEnd, seq);
    }

    public byte[] json() {
        return json;
    }

    public String key() {
        return text(keyStart, keyEnd);
    }

    @Override
    public long seq() {
        return seq;
    }

    public int keyStart() {
        return keyStart;
    }

    public int keyEnd() {
        return keyEnd;
    }

    /** Whether it has the stream, the cluster and the epoch of another line. */
    public boolean sharesOrigin(RecordLine other) {
        int clusterEnd = ByteSearch.indexOf(other.json, other.keyStart, other.json.length, '/', '"') + 1;
        return Arrays.equals(json, 0, Math.min(clusterEnd, json.length), other.json, 0, clusterEnd)
                && statedEpoch() == other.statedEpoch();
    }

    /** The {@code epoch} that follows the {@code seq}, or else -1. */
    private long statedEpoch() {
        return number(json, epochStart());
    }

    private int epochStart() {
        return after(EPOCH, json, nextComma(keyEnd + SEQ.length));
    }

    private int nextComma(int from) {
        return ByteSearch.indexOf(json, from, json.length, ',', ',');
    }

    /** {@link #isRemoval} for a line that Muster wrote, where the flag follows the header. It reads no further. */
    public boolean beginsAsRemoval() {
        int timeEnd = endOfPlainText(json, after(AFTER_EPOCH, json, nextComma(epochStart())));
        return startsWith(REMOVAL, json, endOfString(after(CLUSTER, json, timeEnd)));
    }

    /** A copy of the line with another {@code seq}. */
    public byte[] withSeq(long other) {
        int start = keyEnd + SEQ.length;
        int end = nextComma(start);
        byte[] digits = ascii(Long.toString(other));
        return ByteBuffer.allocate(json.length - (end - start) + digits.length)
                .put(json, 0, start)
                .put(digits)
                .put(json, end, json.length - end)
                .array();
    }

    /** A copy of the line with another time, and with a flag that is true. One that is too damaged stays as it is. */
    public byte[] restated(Instant time, Field flag) {
        int start = after(QUOTE, json, valueOf(TIME));
        int end = endOfPlainText(json, start);
        if (end == json.length) {
            return json;
        }
        ByteArrayOutputStream copy = new ByteArrayOutputStream(json.length + 32);
        copy.write(json, 0, start);
        copy.writeBytes(ascii(Json.time(time) + '"'));
        if (!has(flag)) {
            copy.write(',');
            copy.writeBytes(flag.token);
            copy.writeBytes(TRUE);
        }
        copy.write(json, end + 1, json.length - end - 1);
        return copy.toByteArray();
    }

    /** The record's clock time, or null if the line is too damaged to tell. */
    public @Nullable Instant time() {
        int start = after(QUOTE, json, valueOf(TIME));
        int end = endOfPlainText(json, start);
        return end == json.length ? null : Times.strict(text(start, end));
    }

    /** Whether the record removes its row. */
    public boolean isRemoval() {
        return isTrue(DELETED);
    }

    public boolean isTrue(Field field) {
        return startsWith(TRUE, json, valueOf(field));
    }

    /** The value of a field that holds a string, in a line that is intact; null if it is absent. */
    public @Nullable String text(Field field) {
        int start = after(QUOTE, json, valueOf(field));
        if (start == json.length) {
            return null;
        }
        int end = endOfPlainText(json, start);
        return json[end] == '"'
                ? new String(json, start, end - start, StandardCharsets.UTF_8)
                : Json.read(Arrays.copyOfRange(json, start - 1, endOfString(start) + 1), String.class);
    }

    /** Whether a field is present. Null fields are never written. */
    public boolean has(Field field) {
        return valueOf(field) < json.length;
    }

    /** Where the value of a top-level field after the key starts, or the end of the line if there is no such field. */
    private int valueOf(Field field) {
        int depth = 0;
        for (int at = keyEnd + 1; at < json.length; at++) {
            switch (json[at]) {
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                case '"' -> {
                    if (depth == 0 && startsWith(field.token, json, at)) {
                        return at + field.token.length;
                    }
                    at = endOfString(at + 1);
                }
                default -> {}
            }
        }
        return json.length;
    }

    /** The place of the quote that closes a string. */
    private int endOfString(int from) {
        int at = endOfPlainText(json, from);
        while (at < json.length && json[at] == '\\') {
            at = endOfPlainText(json, at + 2);
        }
        return at;
    }

    private String text(int from, int to) {
        return new String(json, from, to - from, StandardCharsets.ISO_8859_1);
    }

    private static boolean startsWith(byte[] expected, byte[] json, int from) {
        int matched = 0;
        while (matched < expected.length && from + matched < json.length && json[from + matched] == expected[matched]) {
            matched++;
        }
        return matched == expected.length;
    }

    /** The place after these bytes, or the end of the line if they are not at {@code from}. */
    private static int after(byte[] expected, byte[] json, int from) {
        return startsWith(expected, json, from) ? from + expected.length : json.length;
    }

    /** The place of the next quote, or of an escape, which no stream, key or time has. */
    private static int endOfPlainText(byte[] json, int from) {
        return ByteSearch.indexOf(json, from, json.length, '"', '\\');
    }

    /** Parses the digits at {@code from}; -1 if there are none or no comma follows. */
    private static long number(byte[] json, int from) {
        long value = 0;
        int at = from;
        for (; at < json.length && at - from < MAX_DIGITS && json[at] >= '0' && json[at] <= '9'; at++) {
            value = 10 * value + json[at] - '0';
        }
        return at > from && at < json.length && json[at] == ',' ? value : -1;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
