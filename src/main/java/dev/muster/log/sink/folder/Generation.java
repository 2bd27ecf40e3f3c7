package dev.muster.log.sink.folder;

import org.jspecify.annotations.Nullable;

/**
 * A stream's {@code records.jsonl} between two compactions. Checkpoints store the field names.
 *
 * @param number that of the compaction that will end it
 * @param since the clock time of the compaction that began it; null for the first
 * @param carried the bytes that it began with
 * @param leftRecords whether those bytes hold records that came too late for that compaction
 */
record Generation(long number, @Nullable Long since, long carried, boolean leftRecords) {
    static final Generation FIRST = empty(0, null);

    static Generation empty(long number, @Nullable Long since) {
        return new Generation(number, since, 0, false);
    }
}
