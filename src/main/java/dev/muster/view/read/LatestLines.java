package dev.muster.view.read;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Holds back a folder's lines, and passes on only the latest of each key, in their order. A folder keeps every version
 * of every row, and parsing those that are long replaced would be nearly all the work of reading it.
 */
final class LatestLines {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;

    // How Muster begins a record. A line that begins in any other way is passed on at once.
    private static final byte[] STREAM = ascii("{\"stream\":\"");
    private static final byte[] KEY = ascii("\",\"key\":\"");
    private static final byte[] SEQ = ascii("\",\"seq\":");
    private static final int MOST_DIGITS = 18;

    private final BiConsumer<String, byte[]> next;
    private final Map<String, Line> held = new LinkedHashMap<>(1024, 0.75f, true);
    private long heldBytes;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Line(long seq, String file, byte[] json) {}

    LatestLines(BiConsumer<String, byte[]> next) {
        this.next = next;
    }

    void add(String file, byte[] json) {
        int keyStart = after(KEY, json, endOfText(json, after(STREAM, json, 0)));
        int keyEnd = endOfText(json, keyStart);
        long seq = number(json, after(SEQ, json, keyEnd));
        if (seq < 0) {
            next.accept(file, json);
            return;
        }
        String key = new String(json, keyStart, keyEnd - keyStart, StandardCharsets.ISO_8859_1);
        Line old = held.get(key);
        if (old == null || old.seq <= seq) {
            held.put(key, new Line(seq, file, json));
            heldBytes += json.length - (old == null ? 0 : old.json.length);
        }
        if (heldBytes >= MOST_BYTES) {
            flush();
        }
    }

    void flush() {
        for (Iterator<Line> lines = held.values().iterator(); lines.hasNext(); lines.remove()) {
            Line line = lines.next();
            next.accept(line.file, line.json);
        }
        heldBytes = 0;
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
