package dev.muster.connector.file;

import org.jspecify.annotations.Nullable;

/**
 * A stream's {@code records.jsonl} between two compactions. Checkpoints store the field names.
 *
 * @param number that of the compaction that will end it
 * @param since the clock time of the compaction that began it; null for the first
 * @param carried the bytes that it began with
 */
record Generation(long number, @Nullable Long since, long carried) {
    static final Generation FIRST = new Generation(0, null, 0);
}
