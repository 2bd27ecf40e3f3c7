package dev.muster.connector.kafka;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.kafka.Brokers;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.source.KafkaProgress;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads updates from a Kafka topic. */
public final class KafkaInput {
    private KafkaInput() {}

    /** The source's name. It holds no host, so that it stays the same when the brokers move. */
    static String name(String topic) {
        return "kafka:" + topic;
    }

    /** Gives the updates, read in parallel, and the source's status. A union would keep what follows from being chained. */
    public static List<DataStream<Update>> open(
            StreamExecutionEnvironment env,
            Settings settings,
            Endpoint.Kafka from,
            StateFallback<KafkaProgress> readerFallback,
            StateFallback<KafkaProgress> statusFallback) {
        String topic = from.name();
        Brokers brokers = new Brokers(from.servers(), settings.kafka());
        if (Brokers.runsLocally(env.getConfiguration())) {
            brokers.checkClient();
        } else {
            brokers.withoutFile().checkProperties();
        }
        SingleOutputStreamOperator<Update> updates = env.fromSource(
                        new TopicSource(brokers, topic),
                        WatermarkStrategy.noWatermarks(),
                        "kafka " + topic,
                        TypeInformation.of(KafkaMessage.class))
                .uid("source-kafka:" + topic)
                .transform(
                        "decode " + topic,
                        CompactType.of(Update.class),
                        new TopicOperatorFactory(
                                brokers, topic, settings.inputs().size(), settings.format(), readerFallback))
                .uid("clock-kafka:" + topic);
        DataStream<Update> statuses = updates.getSideOutput(TopicOperator.REPORTS)
                .transform(
                        "status " + topic, CompactType.of(Update.class), new TopicStatus(name(topic), statusFallback))
                .uid("status-kafka:" + topic)
                .setParallelism(1);
        return List.of(updates, statuses);
    }
}
