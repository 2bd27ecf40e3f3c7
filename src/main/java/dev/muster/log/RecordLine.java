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
    private final int offset;
    private final int limit;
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

    private RecordLine(byte[] json, int offset, int limit) {
        this.json = json;
        this.offset = offset;
        this.limit = limit;
        this.keyStart = after(KEY, endOfPlainText(after(STREAM, offset)));
        this.keyEnd = endOfPlainText(keyStart);
        this.seq = number(after(SEQ, keyEnd));
    }

    /** Wraps a line without copying it, or gives null if it does not begin as Muster begins its records. */
    public static @Nullable RecordLine of(byte[] json) {
        return of(json, 0, json.length);
    }

    /** The same for a part of an array. */
    public static @Nullable RecordLine of(byte[] bytes, int from, int to) {
        RecordLine line = new RecordLine(bytes, from, to);
        return line.seq < 0 ? null : line;
    }

    /** The array that it was made of, or else a copy of its part of it. */
    public byte[] json() {
        return limit - offset == json.length ? json : Arrays.copyOfRange(json, offset, limit);
    }

    public String key() {
        return text(keyStart, keyEnd);
    }

    @Override
    public long seq() {
        return seq;
    }

    /** Where the key begins and ends, counted from the start of the line. */
    public int keyStart() {
        return keyStart - offset;
    }

    public int keyEnd() {
        return keyEnd - offset;
    }

    /** The {@code epoch} that follows the {@code seq}, or else -1. */
    public long statedEpoch() {
        return number(epochStart());
    }

    private int epochStart() {
        return after(EPOCH, nextComma(keyEnd + SEQ.length));
    }

    private int nextComma(int from) {
        return ByteSearch.indexOf(json, from, limit, ',', ',');
    }

    /** {@link #isRemoval} for a line that Muster wrote, where the flag follows the header. It reads no further. */
    public boolean beginsAsRemoval() {
        int timeEnd = endOfPlainText(after(AFTER_EPOCH, nextComma(epochStart())));
        return startsWith(REMOVAL, endOfString(after(CLUSTER, timeEnd)));
    }

    /** A copy of the line with another {@code seq}. */
    public byte[] withSeq(long other) {
        int start = keyEnd + SEQ.length;
        int end = nextComma(start);
        byte[] digits = ascii(Long.toString(other));
        return ByteBuffer.allocate(limit - offset - (end - start) + digits.length)
                .put(json, offset, start - offset)
                .put(digits)
                .put(json, end, limit - end)
                .array();
    }

    /** A copy of the line with another time, and with a flag that is true. One that is too damaged stays as it is. */
    public byte[] restated(Instant time, Field flag) {
        int start = after(QUOTE, valueOf(TIME));
        int end = endOfPlainText(start);
        if (end == limit) {
            return json();
        }
        ByteArrayOutputStream copy = new ByteArrayOutputStream(limit - offset + 32);
        copy.write(json, offset, start - offset);
        copy.writeBytes(ascii(Json.time(time) + '"'));
        if (!has(flag)) {
            copy.write(',');
            copy.writeBytes(flag.token);
            copy.writeBytes(TRUE);
        }
        copy.write(json, end + 1, limit - end - 1);
        return copy.toByteArray();
    }

    /** The record's clock time, or null if the line is too damaged to tell. */
    public @Nullable Instant time() {
        int start = after(QUOTE, valueOf(TIME));
        int end = endOfPlainText(start);
        return end == limit ? null : Times.strict(text(start, end));
    }

    /** Whether the record removes its row. */
    public boolean isRemoval() {
        return isTrue(DELETED);
    }

    public boolean isTrue(Field field) {
        return startsWith(TRUE, valueOf(field));
    }

    /** The value of a field that holds a string, in a line that is intact; null if it is absent. */
    public @Nullable String text(Field field) {
        int start = after(QUOTE, valueOf(field));
        if (start == limit) {
            return null;
        }
        int end = endOfPlainText(start);
        return json[end] == '"'
                ? new String(json, start, end - start, StandardCharsets.UTF_8)
                : Json.read(Arrays.copyOfRange(json, start - 1, endOfString(start) + 1), String.class);
    }

    /** The line without a top-level field's value and all that follows, in which earlier fields are found sooner. */
    public RecordLine upTo(Field field) {
        return new RecordLine(json, offset, valueOf(field));
    }

    /** Whether a field is present. Null fields are never written. */
    public boolean has(Field field) {
        return valueOf(field) < limit;
    }

    /** Where the value of a top-level field after the key starts, or the end of the line if there is no such field. */
    private int valueOf(Field field) {
        int depth = 0;
        for (int at = keyEnd + 1; at < limit; at++) {
            switch (json[at]) {
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                case '"' -> {
                    if (depth == 0 && startsWith(field.token, at)) {
                        return at + field.token.length;
                    }
                    at = endOfString(at + 1);
                }
                default -> {}
            }
        }
        return limit;
    }

    /** The place of the quote that closes a string. */
    private int endOfString(int from) {
        int at = endOfPlainText(from);
        while (at < limit && json[at] == '\\') {
            at = endOfPlainText(at + 2);
        }
        return at;
    }

    private String text(int from, int to) {
        return new String(json, from, to - from, StandardCharsets.ISO_8859_1);
    }

    private boolean startsWith(byte[] expected, int from) {
        if (expected.length > limit - from) {
            return false;
        }
        byte[] bytes = json;
        for (int i = 0; i < expected.length; i++) {
            if (bytes[from + i] != expected[i]) {
                return false;
            }
        }
        return true;
    }

    /** The place after these bytes, or the end of the line if they are not at {@code from}. */
    private int after(byte[] expected, int from) {
        return startsWith(expected, from) ? from + expected.length : limit;
    }

    /** The place of the next quote, or of an escape, which no stream, key or time has. */
    private int endOfPlainText(int from) {
        return ByteSearch.indexOf(json, from, limit, '"', '\\');
    }

    /** Parses the digits at {@code from}; -1 if there are none or no comma follows. */
    private long number(int from) {
        long value = 0;
        int at = from;
        for (; at < limit && at - from < MAX_DIGITS && json[at] >= '0' && json[at] <= '9'; at++) {
            value = 10 * value + json[at] - '0';
        }
        return at > from && at < limit && json[at] == ',' ? value : -1;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
