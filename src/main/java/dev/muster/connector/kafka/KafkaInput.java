package dev.muster.connector.kafka;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.model.Update;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads updates from a Kafka topic. */
public final class KafkaInput {
    private KafkaInput() {}

    public static DataStream<Update> open(StreamExecutionEnvironment env, Settings settings, Endpoint.Kafka from) {
        throw new BadSetting("Kafka input is not supported yet");
    }
}
