package dev.muster.log.sink.kafka;

import dev.muster.kafka.Brokers;
import dev.muster.log.SerializedRecord;
import dev.muster.log.kafka.Tombstones;
import dev.muster.log.kafka.TopicOrigins;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Flink's {@link KafkaSink}, built where it runs so that its credentials are not part of the job graph. */
final class TopicsSink
        implements TwoPhaseCommittingStatefulSink<SerializedRecord, KafkaWriterState, KafkaCommittable>,
                SupportsPostCommitTopology<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    private final Brokers brokers;
    private final ProducerSettings producerSettings;

    /** Built without the secrets, for the methods that Flink calls while it builds the job graph. */
    private final KafkaSink<SerializedRecord> unconnected;

    TopicsSink(Brokers brokers, ProducerSettings producerSettings) {
        this.brokers = brokers;
        this.producerSettings = producerSettings;
        this.unconnected = builder(producerSettings, StreamName.results())
                .setBootstrapServers(brokers.servers())
                .build();
    }

    private static KafkaSinkBuilder<SerializedRecord> builder(
            ProducerSettings producerSettings, Set<StreamName> streams) {
        return KafkaSink.<SerializedRecord>builder()
                .setDeliveryGuarantee(
                        switch (producerSettings.delivery()) {
                            case AT_LEAST_ONCE -> DeliveryGuarantee.AT_LEAST_ONCE;
                            case EXACTLY_ONCE -> DeliveryGuarantee.EXACTLY_ONCE;
                        })
                .setTransactionalIdPrefix(producerSettings.transactionalIdPrefix())
                // The default strategy uses a new transactional id for every checkpoint, and a job that starts without
                // state has to probe them all.
                .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
                .setRecordSerializer(new RecordSchema(producerSettings, streams));
    }

    private TwoPhaseCommittingStatefulSink<SerializedRecord, KafkaWriterState, KafkaCommittable> connected(
            Properties client, Set<StreamName> streams, int maxMessageBytes) {
        return builder(producerSettings, streams)
                .setKafkaProducerConfig(producerSettings.producerProperties(client, maxMessageBytes))
                .build();
    }

    @Override
    public GuardedWriter createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public GuardedWriter restoreWriter(WriterInitContext context, Collection<KafkaWriterState> state)
            throws IOException {
        Properties client = brokers.clientProperties();
        OutputTopics.Prepared topics = OutputTopics.prepare(client, producerSettings);
        return new GuardedWriter(
                connected(client, topics.streams(), topics.maxMessageBytes()).restoreWriter(context, state),
                topics.maxMessageBytes(),
                context.metricGroup().addGroup("muster").counter("oversizedRecords"));
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) throws IOException {
        return new GuardedCommitter(
                connected(brokers.clientProperties(), StreamName.results(), OutputTopics.DEFAULT_MAX_MESSAGE_BYTES)
                        .createCommitter(context));
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return unconnected.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return unconnected.getWriterStateSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committables) {
        unconnected.addPostCommitTopology(committables);
    }

    private static final class RecordSchema
            implements KafkaRecordSerializationSchema<SerializedRecord>, KafkaDatasetFacetProvider {
        private static final long serialVersionUID = 1L;

        private final EnumMap<StreamName, String> topics = new EnumMap<>(StreamName.class);

        RecordSchema(ProducerSettings producerSettings, Set<StreamName> streams) {
            for (StreamName stream : streams) {
                topics.put(stream, producerSettings.topic(stream));
            }
        }

        /** The message gets the wall clock as its timestamp, or Kafka would expire a replay's history at once. */
        @Override
        public @Nullable ProducerRecord<byte[], byte[]> serialize(
                SerializedRecord record, KafkaSinkContext context, Long timestamp) {
            String topic = topics.get(record.streamName());
            if (topic == null) {
                // The connector skips a null.
                return null;
            }
            ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(
                    topic, record.key().getBytes(StandardCharsets.UTF_8), record.deleted() ? null : record.json());
            if (record.deleted()) {
                message.headers().add(Tombstones.header(record.seq()));
            }
            if (record.header() != null) {
                message.headers().add(TopicOrigins.HEADER, record.header().getBytes(StandardCharsets.UTF_8));
            }
            return message;
        }

        /** Tells the connector where to look for the open transactions of an earlier run. */
        @Override
        public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
            return Optional.of(
                    new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(List.copyOf(topics.values()))));
        }
    }
}
