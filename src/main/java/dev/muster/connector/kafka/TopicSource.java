package dev.muster.connector.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.base.source.reader.SourceReaderOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Flink's {@link KafkaSource}, built where it runs so that its credentials are not part of the job graph. */
final class TopicSource implements Source<KafkaMessage, KafkaPartitionSplit, KafkaSourceEnumState> {
    private static final long serialVersionUID = 1L;

    /** Short, because time stands still from a partition's first message until its discovery. */
    private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(2);

    private final Brokers brokers;
    private final String topic;
    private final KafkaSource<KafkaMessage> unconnected;

    TopicSource(Brokers brokers, String topic) {
        this.brokers = brokers;
        this.topic = topic;
        this.unconnected = build(brokers.withoutFile(), topic);
    }

    private static KafkaSource<KafkaMessage> build(Brokers brokers, String topic) {
        Properties properties = consumerProperties(brokers);
        properties.putIfAbsent("partition.discovery.interval.ms", Long.toString(DISCOVERY_INTERVAL.toMillis()));
        // The connector fails the job if looking up a position times out, so it gets no limit and sits out an outage.
        // The short close timeout lets the job stop during one.
        properties.setProperty("default.api.timeout.ms", Integer.toString(Integer.MAX_VALUE));
        properties.setProperty(SourceReaderOptions.SOURCE_READER_CLOSE_TIMEOUT.key(), "5000");
        return KafkaSource.<KafkaMessage>builder()
                .setProperties(properties)
                .setKafkaSubscriber(new WaitingSubscriber(topic))
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setDeserializer(new MessageSchema())
                .build();
    }

    private static Properties consumerProperties(Brokers brokers) {
        Properties properties = brokers.clientProperties();
        properties.setProperty("isolation.level", "read_committed");
        properties.setProperty("allow.auto.create.topics", "false");
        return properties;
    }

    /** For a consumer beside the connector's, which must not share its group or its name. */
    static Properties assignedConsumerProperties(Brokers brokers) {
        Properties properties = consumerProperties(brokers);
        properties.keySet().removeAll(Set.of("group.id", "group.instance.id", "client.id"));
        properties.setProperty("auto.offset.reset", "earliest");
        properties.setProperty("fetch.max.wait.ms", "0");
        return properties;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<KafkaMessage, KafkaPartitionSplit> createReader(SourceReaderContext context) throws Exception {
        return new TopicReader(() -> build(brokers, topic).createReader(context), brokers, topic);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return build(brokers, topic).createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        return build(brokers, topic).restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new IdentifiedSplit.Serializer(unconnected.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return unconnected.getEnumeratorCheckpointSerializer();
    }

    /**
     * The connector's own subscriber fails the job when it cannot list the topic. The job has to run on instead,
     * because it is what says that the source is stale.
     */
    private static final class WaitingSubscriber implements KafkaSubscriber {
        private static final long serialVersionUID = 1L;

        private final String topic;

        WaitingSubscriber(String topic) {
            this.topic = topic;
        }

        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            try {
                return EndOffsetPoller.partitions(EndOffsetPoller.describe(admin, topic));
            } catch (ExecutionException e) {
                // EndOffsetPoller meets the same failure and reports it. Partitions already assigned stay assigned.
                return Set.of();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return Set.of();
            }
        }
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
