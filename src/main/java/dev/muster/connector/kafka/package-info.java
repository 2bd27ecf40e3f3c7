/** Kafka input, around Flink's connector. Internal. */
package dev.muster.connector.kafka;
