package dev.muster.connector.kafka;

import dev.muster.kafka.Brokers;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.connector.base.source.reader.SourceReaderOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The readers of Flink's {@link KafkaSource}, built where they run so that their credentials are not part of the job graph. */
final class TopicSource
        implements Source<KafkaMessage, KafkaPartitionSplit, Boolean>, SupportsSplitReassignmentOnRecovery {
    private static final long serialVersionUID = 1L;

    private final Brokers brokers;
    private final String topic;

    /** Built without the secrets. It supplies the split serializer, and checks the properties before the job starts. */
    private final KafkaSource<KafkaMessage> unconnected;

    TopicSource(Brokers brokers, String topic) {
        this.brokers = brokers;
        this.topic = topic;
        this.unconnected = build(brokers.withoutFile(), topic);
    }

    private static KafkaSource<KafkaMessage> build(Brokers brokers, String topic) {
        Properties properties = brokers.consumerProperties();
        // The connector fails the job if looking up a position times out, so it gets no limit and sits out an outage.
        // The short close timeout lets the job stop during one.
        properties.setProperty("default.api.timeout.ms", Integer.toString(Integer.MAX_VALUE));
        properties.setProperty(SourceReaderOptions.SOURCE_READER_CLOSE_TIMEOUT.key(), "5000");
        return KafkaSource.<KafkaMessage>builder()
                .setProperties(properties)
                .setTopics(topic)
                .setDeserializer(new MessageSchema())
                .build();
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<KafkaMessage, KafkaPartitionSplit> createReader(SourceReaderContext context) throws Exception {
        PartitionAssignment assignment =
                new PartitionAssignment(context.getIndexOfSubtask(), context.currentParallelism());
        return new TopicReader(() -> build(brokers, topic).createReader(context), brokers, topic, assignment);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, Boolean> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return new TopicEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, Boolean> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, Boolean nothing) {
        return new TopicEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new IdentifiedSplit.Serializer(unconnected.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new TopicEnumerator.NoState();
    }

    private static final class MessageSchema implements KafkaRecordDeserializationSchema<KafkaMessage> {
        private static final long serialVersionUID = 1L;

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<KafkaMessage> out) {
            out.collect(
                    new KafkaMessage(record.partition(), record.offset(), record.timestamp(), record.value(), null));
        }

        @Override
        public TypeInformation<KafkaMessage> getProducedType() {
            return TypeInformation.of(KafkaMessage.class);
        }
    }
}
