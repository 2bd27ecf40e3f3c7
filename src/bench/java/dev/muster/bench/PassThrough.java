package dev.muster.bench;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Copies messages from one topic to another, unparsed and without state, with one shuffle by their key. */
final class PassThrough {
    /** Muster's defaults. Both jobs are given them, so that they cannot come to differ. */
    static final Map<String, String> PRODUCER = Map.of("batch.size", "262144", "linger.ms", "5");

    private PassThrough() {}

    /** Starts under the Flink options that Muster would run with, its buffer timeout among them. */
    static JobClient start(Order order, Map<String, String> flink) throws Exception {
        URI from = URI.create(order.input());
        String topic = URI.create(order.output()).getPath().substring(1);
        Properties producer = new Properties();
        producer.putAll(PRODUCER);
        KafkaSource<Tuple2<String, byte[]>> source = KafkaSource.<Tuple2<String, byte[]>>builder()
                .setBootstrapServers(from.getAuthority())
                .setTopics(from.getPath().substring(1))
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setDeserializer(new KeyAndValue())
                .build();
        KafkaSink<Tuple2<String, byte[]>> sink = KafkaSink.<Tuple2<String, byte[]>>builder()
                .setBootstrapServers(from.getAuthority())
                .setKafkaProducerConfig(producer)
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setRecordSerializer((message, context, time) ->
                        new ProducerRecord<>(topic, message.f0.getBytes(StandardCharsets.UTF_8), message.f1))
                .build();

        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(flink));
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "in")
                .uid("in")
                .keyBy(message -> message.f0, Types.STRING)
                .sinkTo(sink)
                .uid("out");
        return env.executeAsync();
    }

    private record KeyAndValue() implements KafkaRecordDeserializationSchema<Tuple2<String, byte[]>> {
        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> message, Collector<Tuple2<String, byte[]>> out) {
            out.collect(Tuple2.of(new String(message.key(), StandardCharsets.UTF_8), message.value()));
        }

        @Override
        public TypeInformation<Tuple2<String, byte[]>> getProducedType() {
            return Types.TUPLE(Types.STRING, Types.PRIMITIVE_ARRAY(Types.BYTE));
        }
    }
}
