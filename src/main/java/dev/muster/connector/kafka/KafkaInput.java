package dev.muster.connector.kafka;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.serial.CompactType;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads updates from a Kafka topic. */
public final class KafkaInput {
    private KafkaInput() {}

    public static DataStream<Update> open(StreamExecutionEnvironment env, Settings settings, Endpoint.Kafka from) {
        String topic = from.name();
        Brokers brokers = new Brokers(from.servers(), settings.kafka());
        if (Brokers.inReach(env.getConfiguration())) {
            brokers.checkClient();
        } else {
            brokers.withoutFile().checkProperties();
        }
        return env.fromSource(
                        new TopicSource(brokers, topic),
                        WatermarkStrategy.noWatermarks(),
                        "kafka " + topic,
                        TypeInformation.of(KafkaMessage.class))
                .uid("source-kafka:" + topic)
                .setParallelism(1)
                .transform(
                        "decode " + topic,
                        CompactType.of(Update.class),
                        new TopicOperator(brokers, topic, settings.format()))
                .uid("clock-kafka:" + topic)
                .setParallelism(1);
    }
}
