/** The client settings that Kafka input and output share. Internal. */
package dev.muster.kafka;
