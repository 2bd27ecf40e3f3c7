package dev.muster.log.sink.folder;

import org.jspecify.annotations.Nullable;

/**
 * A stream's {@code records.jsonl} between two compactions. Checkpoints store the field names.
 *
 * @param number counts up from 0; the compaction that ends this generation puts it in its files' names
 * @param since the clock time of the compaction that began it; null for the first
 * @param carried the file's length right after that compaction
 * @param leftRecords whether that compaction copied records unchanged, because they were dated or appended after it
 *     began
 */
record Generation(long number, @Nullable Long since, long carried, boolean leftRecords) {
    static final Generation FIRST = empty(0, null);

    static Generation empty(long number, @Nullable Long since) {
        return new Generation(number, since, 0, false);
    }
}
