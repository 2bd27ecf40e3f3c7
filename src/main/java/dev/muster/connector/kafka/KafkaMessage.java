package dev.muster.connector.kafka;

import org.jspecify.annotations.Nullable;

/**
 * One message of an input topic. It is public only because Flink's serializer needs that.
 *
 * @param timestamp negative if it has none
 * @param value null in a tombstone
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy per message would be wasted.
public record KafkaMessage(int partition, long offset, long timestamp, byte @Nullable [] value) {}
