/** Writes the log to compacted topics, around Flink's Kafka sink. */
package dev.muster.log.sink.kafka;
