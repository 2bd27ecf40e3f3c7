package dev.muster.connector.kafka;

import org.jspecify.annotations.Nullable;

/**
 * One message of an input topic. It is public only because Flink's serializer needs that.
 *
 * @param timestamp negative if it has none
 * @param value null in a tombstone
 * @param topicId set only in a marker, which announces the id of the topic that the next messages are from
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy per message would be wasted.
public record KafkaMessage(
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] value,
        @Nullable String topicId) {
    static KafkaMessage announcing(String topicId) {
        return new KafkaMessage(-1, -1, -1, null, topicId);
    }
}
