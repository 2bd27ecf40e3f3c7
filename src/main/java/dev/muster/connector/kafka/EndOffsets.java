package dev.muster.connector.kafka;

import java.util.Map;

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
     * @param lost whether Kafka no longer has the reader's position
     */
    record OffsetRange(long position, long next, long end, boolean lost) {}
}
