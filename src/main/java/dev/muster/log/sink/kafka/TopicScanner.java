package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.kafka.Brokers;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordLine;
import dev.muster.log.SerializedRecord;
import dev.muster.log.kafka.Tombstones;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.sink.kafka.Finding.RowKey;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one cluster's messages back from the output topics, for one run. It retries on timeouts. */
final class TopicScanner {
    private static final Logger LOG = LoggerFactory.getLogger(TopicScanner.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final byte[] NO_BODY = {};

    private final Brokers brokers;
    private final String prefix;
    private final String cluster;
    private final Map<String, StreamName> streams;

    /** The partitions' end offsets before the run has written anything. */
    private final Map<TopicPartition, Long> runStart;

    /**
     * @param rows those that the job may have to remove, without their bodies
     * @param highestSeq of any writer of the cluster
     */
    record Inventory(Map<RowKey, Finding> rows, long highestSeq) {}

    TopicScanner(Brokers brokers, ProducerSettings producerSettings) {
        this.brokers = brokers;
        this.prefix = producerSettings.prefix();
        this.cluster = RecordCodec.key(producerSettings.cluster(), List.of());
        // No reject replaces another.
        this.streams = StreamName.results().stream()
                .filter(stream -> stream != StreamName.REJECTS)
                .collect(Collectors.toMap(producerSettings::topic, stream -> stream));
        this.runStart = retrying(() -> {
            try (var consumer = consumer(Map.of())) {
                return consumer.endOffsets(streams.keySet().stream()
                        .flatMap(topic -> consumer.partitionsFor(topic).stream())
                        .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                        .toList());
            }
        });
    }

    /** Reads what earlier runs have left of the current rows. */
    Inventory inventory(Predicate<String> wanted) {
        return retrying(() -> {
            Map<RowKey, Finding> rows = new HashMap<>();
            long[] highestSeq = {0};
            scan(stream -> !stream.history(), message -> {
                highestSeq[0] = Math.max(highestSeq[0], message.seq());
                if (message.streamName().needsEveryRow() && wanted.test(message.key())) {
                    SerializedRecord bare = SerializedRecord.of(
                            message.streamName(), message.key(), message.seq(), message.deleted(), NO_BODY);
                    Finding found =
                            rows.merge(RowKey.of(message), new Finding(bare, false, firing(message)), Finding::then);
                    // As for the readers, a tombstone without a seq removes any row.
                    if (found.removed() || (message.deleted() && message.seq() == 0)) {
                        rows.remove(RowKey.of(message));
                    }
                }
            });
            return new Inventory(rows, highestSeq[0]);
        });
    }

    /** Reads what the topics hold of some keys. */
    Collection<Finding> find(Set<RowKey> keys) {
        Set<StreamName> theirs = keys.stream().map(RowKey::streamName).collect(Collectors.toSet());
        return retrying(() -> {
            Map<RowKey, Finding> rows = new HashMap<>();
            scan(theirs::contains, message -> {
                if (keys.contains(RowKey.of(message))) {
                    rows.merge(RowKey.of(message), new Finding(message, false, firing(message)), Finding::then);
                }
            });
            return rows.values();
        });
    }

    /** Opens a consumer of all that is written after the start of the run. It fetches in few, large batches. */
    KafkaConsumer<String, byte[]> tail() {
        var consumer = consumer(Map.of("fetch.min.bytes", "1000000", "fetch.max.wait.ms", "1000"));
        consumer.assign(runStart.keySet());
        runStart.forEach(consumer::seek);
        return consumer;
    }

    /** Reads to the present end. History is too long to read whole, so it begins at the start of the run. */
    private void scan(Predicate<StreamName> wanted, Consumer<SerializedRecord> action) {
        List<TopicPartition> partitions = runStart.keySet().stream()
                .filter(partition -> wanted.test(streamOf(partition.topic())))
                .toList();
        try (var consumer = consumer(Map.of())) {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            partitions.stream()
                    .filter(partition -> streamOf(partition.topic()).history())
                    .forEach(partition -> consumer.seek(partition, requireNonNull(runStart.get(partition))));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<String, byte[]> message : consumer.poll(POLL)) {
                    Stream.ofNullable(record(message)).forEach(action);
                }
            }
        }
    }

    /** Null for a message of another cluster. */
    @Nullable
    SerializedRecord record(ConsumerRecord<String, byte[]> message) {
        String key = message.key();
        if (key == null || !key.startsWith(cluster) || !(key.equals(cluster) || key.charAt(cluster.length()) == '/')) {
            return null;
        }
        StreamName stream = streamOf(message.topic());
        if (message.value() == null) {
            return SerializedRecord.of(
                    stream, key, Tombstones.seq(message.headers()).orElse(0), true, NO_BODY);
        }
        RecordLine line = RecordLine.of(message.value());
        return SerializedRecord.of(stream, key, line == null ? 0 : line.seq(), false, message.value());
    }

    private StreamName streamOf(String topic) {
        return requireNonNull(streams.get(topic));
    }

    private static @Nullable OutputRecord firing(SerializedRecord message) {
        if (message.streamName() != StreamName.SLA_VIOLATIONS || message.deleted()) {
            return null;
        }
        try {
            return RecordCodec.read(message.json())
                    .filter(record -> record.row() instanceof ViolationRow row
                            && row.state() == ViolationRow.State.FIRING
                            && row.rule() != null)
                    .orElse(null);
        } catch (BadInput e) {
            LOG.warn("A message in the topic of {} is no record: {}", StreamName.SLA_VIOLATIONS, e.getMessage());
            return null;
        }
    }

    private KafkaConsumer<String, byte[]> consumer(Map<String, String> more) {
        Properties properties = brokers.assignedConsumerProperties();
        // Another cluster's open transaction must not hide the last messages.
        properties.setProperty("isolation.level", "read_uncommitted");
        properties.putAll(more);
        return new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer());
    }

    private <T> T retrying(Supplier<T> reading) {
        while (true) {
            try {
                return reading.get();
            } catch (TimeoutException e) {
                LOG.warn("Cannot read the topics {}.* yet: {}", prefix, Brokers.explain(e));
            }
        }
    }
}
