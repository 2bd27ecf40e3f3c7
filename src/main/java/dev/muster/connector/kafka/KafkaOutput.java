package dev.muster.connector.kafka;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.model.Published;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Writes records to Kafka topics. */
public final class KafkaOutput {
    private KafkaOutput() {}

    public static void write(DataStream<Published> records, Settings settings, Endpoint.Kafka to) {
        throw new BadSetting("Kafka output is not supported yet");
    }
}
