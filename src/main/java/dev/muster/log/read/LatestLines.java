package dev.muster.log.read;

import dev.muster.log.folder.RecordPrefix;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Holds back a folder's lines, and passes on only the latest of each key, in their order. The rest are never parsed. */
final class LatestLines {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final BiConsumer<String, byte[]> next;
    private final Map<String, Line> held = new LinkedHashMap<>(1024, 0.75f, true);
    private long heldBytes;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Line(long seq, String file, byte[] json) {}

    LatestLines(BiConsumer<String, byte[]> next) {
        this.next = next;
    }

    void add(String file, byte[] json) {
        RecordPrefix prefix = RecordPrefix.of(json);
        if (prefix == null) {
            next.accept(file, json);
            return;
        }
        Line old = held.get(prefix.key());
        if (old == null || old.seq <= prefix.seq()) {
            held.put(prefix.key(), new Line(prefix.seq(), file, json));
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
}
