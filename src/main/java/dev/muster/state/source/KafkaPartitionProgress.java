package dev.muster.state.source;

/**
 * How far one partition of a Kafka input has come.
 *
 * @param position no message before this offset is still to come
 * @param clock the least clock time that its next message can have
 * @param newest the newest message timestamp that was accepted as plausible; 0 if none is known
 * @param confirmed the wall-clock time by which everything written had been read; 0 if that is not known
 */
public record KafkaPartitionProgress(int partition, long position, long clock, long newest, long confirmed) {}
