package dev.muster.log.read;

import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Reads the output incrementally from a folder or Kafka, and keeps its position in each stream. */
interface Feed extends AutoCloseable {
    /**
     * Passes each listener its stream's new records, up to the current end.
     *
     * @param allVersions the streams whose listeners also need the records that a later one of their key replaces
     * @param timeout how long to wait for records that are written but not yet committed
     * @return false if an open transaction still hides records after the timeout
     */
    boolean read(Map<StreamName, ? extends Listener> streams, Set<StreamName> allVersions, Duration timeout)
            throws IOException;

    /** Whether the last read found rows missing that existed when this key's {@code sources} row was written. */
    boolean emptied(StreamName streamName, String sourcesKey);

    /** Whether the last read found no place for a stream, as when its topic could not be created. */
    default boolean lacks(StreamName streamName) {
        return false;
    }

    /** Whether a stream is known to have been compacted, so that a reading from its start misses records. */
    default boolean compacted(StreamName streamName) throws IOException {
        return false;
    }

    /** The cluster of a run that has claimed the output but may have written no record yet; else the empty string. */
    default String claimedBy() throws IOException {
        return "";
    }

    @Override
    default void close() {}

    /** Takes the content of one stream. */
    interface Listener {
        /** Takes one record, not yet parsed. {@code place} is its Kafka key, or else the name of its file. */
        void record(String place, byte[] json);

        /** Whether it takes {@link #intact} lines. It then shares nothing with others, and may be called beside them. */
        default boolean defersParsing() {
            return false;
        }

        /** Takes the start of a stream, which is known to hold no damaged record. */
        default void intact(PackedLines lines) {}

        /** Takes a Kafka message without a value, which removes its key's row. Without a {@code seq} it always does. */
        default void tombstone(String key, OptionalLong seq) {}

        /** Discards what was read so far, because the stream was rewritten and is read again from its start. */
        void restart();

        /** How many trailing bytes to read of the history segments that a folder's compactions have written. */
        default long historyBytes() {
            return 0;
        }

        /** Only history segments that were written after this time are read. */
        default Instant historySince(Instant lastCompaction) {
            return lastCompaction.minus(Duration.ofDays(1));
        }
    }
}
