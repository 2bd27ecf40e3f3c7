package dev.muster.view.read;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds back a folder's lines, and passes on only the latest of each key. A folder keeps every version of every row,
 * and parsing those that are long replaced would be nearly all the work of reading it.
 */
final class LatestLines {
    private static final int MOST_HELD = 100_000;

    /** How Muster begins a record. A line that begins in any other way is passed on at once. */
    private static final Pattern START =
            Pattern.compile("\\{\"stream\":\"[a-z-]++\",\"key\":\"([^\"\\\\]++)\",\"seq\":(\\d{1,18}+),");

    private static final int START_BYTES = 400;

    private final BiConsumer<String, byte[]> next;
    private final Map<String, Line> held = new HashMap<>();

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Line(long seq, String file, byte[] json) {}

    LatestLines(BiConsumer<String, byte[]> next) {
        this.next = next;
    }

    void add(String file, byte[] json) {
        Matcher start =
                START.matcher(new String(json, 0, Math.min(json.length, START_BYTES), StandardCharsets.ISO_8859_1));
        if (!start.lookingAt()) {
            next.accept(file, json);
            return;
        }
        held.merge(
                start.group(1),
                new Line(Long.parseLong(start.group(2)), file, json),
                (old, line) -> line.seq < old.seq ? old : line);
        if (held.size() >= MOST_HELD) {
            flush();
        }
    }

    void flush() {
        held.values().forEach(line -> next.accept(line.file, line.json));
        held.clear();
    }
}
