package dev.muster.input.update;

import java.io.Serializable;

/**
 * How far one parallel reader of a Kafka topic has come. Flink's own watermark cannot stand in for it, because that is
 * also held by the other sources.
 *
 * @param topics how many the job reads
 * @param readers how many each topic has
 * @param failing whether the reader's lookups fail
 */
public record ReaderWatermark(String topic, int topics, int reader, int readers, long watermark, boolean failing)
        implements Serializable {}
