/** Reads the log from a folder or Kafka, and yields the current rows. Free of Flink. */
package dev.muster.log.read;
