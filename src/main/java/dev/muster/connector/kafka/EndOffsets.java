package dev.muster.connector.kafka;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The end offsets of a topic's partitions.
 *
 * @param time the wall clock before the lookup, rounded down to a {@link TopicClock#step}; every message written by
 *     then lies before these offsets
 */
record EndOffsets(long time, String topicId, Map<Integer, OffsetRange> partitions) {

    /**
     * One partition.
     *
     * @param position where the reader stood when the lookup began
     * @param next the reader has no message to expect between {@code position} and this offset
     * @param end the offset after the last message, whether or not its transaction has ended
     * @param lostUntil if Kafka no longer has the reader's position: the time from which a resend makes that good
     * @param inTransaction whether {@code next} lies in a transaction that has not ended
     */
    record OffsetRange(
            long position, long next, long end, @Nullable Long lostUntil, boolean inTransaction) {

        OffsetRange(long position, long next, long end) {
            this(position, next, end, null, false);
        }
    }

    /** How many offsets lie ahead of the reader. */
    long backlog() {
        return partitions.values().stream()
                .mapToLong(range -> range.end() - range.next())
                .sum();
    }

    /** The lowest partition whose reader waits for a transaction to end. */
    Optional<Integer> openTransaction() {
        return partitions.entrySet().stream()
                .filter(partition -> partition.getValue().inTransaction())
                .map(Map.Entry::getKey)
                .min(Integer::compare);
    }
}
