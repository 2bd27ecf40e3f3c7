/** Kafka input and output, around Flink's connector. Internal. */
package dev.muster.connector.kafka;
