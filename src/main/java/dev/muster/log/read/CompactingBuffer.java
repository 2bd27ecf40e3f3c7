package dev.muster.log.read;

import dev.muster.log.NewestByKey;
import dev.muster.log.RecordLine;
import dev.muster.log.Versioned;
import java.util.Iterator;
import java.util.function.BiConsumer;

/**
 * Buffers a folder's lines and passes on only the newest of each key, in order, so that the rest are never parsed. It
 * flushes when it is full, so a key can come out more than once.
 */
final class CompactingBuffer {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final NewestByKey<String, Held> held = NewestByKey.inOrder();
    private final BiConsumer<String, byte[]> next;
    private long heldBytes;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Held(long seq, String file, byte[] json) implements Versioned {}

    CompactingBuffer(BiConsumer<String, byte[]> next) {
        this.next = next;
    }

    void add(String file, byte[] json) {
        RecordLine line = RecordLine.of(json);
        if (line == null) {
            next.accept(file, json);
            return;
        }
        String key = line.key();
        Held replaced = held.get(key);
        // A removal is held like any record, since the listener may have the row from an earlier reading.
        if (held.put(key, new Held(line.seq(), file, json))) {
            heldBytes += json.length - (replaced == null ? 0 : replaced.json.length);
        }
        if (heldBytes >= MAX_BYTES) {
            flush();
        }
    }

    void flush() {
        for (Iterator<Held> lines = held.records().iterator(); lines.hasNext(); lines.remove()) {
            Held line = lines.next();
            next.accept(line.file, line.json);
        }
        heldBytes = 0;
    }
}
