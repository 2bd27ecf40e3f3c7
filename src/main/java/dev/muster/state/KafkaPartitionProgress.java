package dev.muster.state;

/**
 * How far one partition of a Kafka input has come.
 *
 * @param position no message before this offset is still to come
 * @param clock the least clock time that its next message can have
 */
public record KafkaPartitionProgress(int partition, long position, long clock) {}
