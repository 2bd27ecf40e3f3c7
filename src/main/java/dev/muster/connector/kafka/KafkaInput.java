package dev.muster.connector.kafka;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.model.Update;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads updates from a Kafka topic. */
public final class KafkaInput {
    private KafkaInput() {}

    public static DataStream<Update> open(StreamExecutionEnvironment env, Settings settings, Endpoint.Kafka from) {
        String topic = from.name();
        long namesakes = settings.inputs().stream()
                .filter(input ->
                        input instanceof Endpoint.Kafka other && other.name().equals(topic))
                .count();
        if (namesakes > 1) {
            throw new BadSetting(
                    "--input names the Kafka topic " + topic + " twice; a savepoint tells inputs by topic");
        }
        Brokers brokers = new Brokers(from.servers(), settings.kafka());
        brokers.check(env.getConfiguration());
        return env.fromSource(
                        new TopicSource(brokers, topic),
                        WatermarkStrategy.noWatermarks(),
                        "kafka " + topic,
                        TypeInformation.of(KafkaMessage.class))
                .uid("kafka-source:" + topic)
                .setParallelism(1)
                .transform(
                        "decode " + topic,
                        TypeInformation.of(Update.class),
                        new TopicOperator(brokers, topic, settings.format()))
                .uid("kafka-clock:" + topic)
                .setParallelism(1);
    }
}
