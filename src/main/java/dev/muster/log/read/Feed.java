package dev.muster.log.read;

import dev.muster.log.Precedence;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** Where the log is kept: a folder or Kafka. It remembers how far each has been read. */
interface Feed extends AutoCloseable {
    /**
     * Gives each listener what its stream has gained, up to the end that it has now.
     *
     * @param unabridged the streams whose listeners also need the records that a later one of their key replaces
     * @param timeout how long to wait for records that are written but not yet committed
     * @return false if some of those are still hidden
     */
    boolean read(Map<StreamName, ? extends Listener> streams, Set<StreamName> unabridged, Duration timeout)
            throws IOException;

    /** Whether the last reading found that a stream lacks rows which the {@code sources} row with this key vouches for. */
    boolean emptied(StreamName streamName, String sourcesKey);

    /** Whether a stream is known to have been compacted, so that a reading from its start misses records. */
    default boolean compacted(StreamName streamName) throws IOException {
        return false;
    }

    /** Which of a key's records is the truth. */
    Precedence precedence();

    @Override
    void close();

    /** Takes the content of one stream. */
    interface Listener {
        /** Takes one record, not yet parsed. {@code place} is its Kafka key, or else the name of its file. */
        void record(String place, byte[] json);

        /** Takes a Kafka message without a value, which removes its key's row. */
        void tombstone(String key);

        /** What was read so far is void, and the stream follows again from its start. */
        void restart();

        /** How much it wants of the history that a folder has moved out of its current file. */
        default long historyBytes() {
            return 0;
        }

        /** It wants only the history that was moved out after this. */
        default Instant historySince(Instant lastCompaction) {
            return lastCompaction.minus(Duration.ofDays(1));
        }
    }
}
