package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.kafka.Brokers;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keys of one cluster's current rows in the output topics, and the records of its firing episodes. */
final class TopicRows {
    private static final Logger LOG = LoggerFactory.getLogger(TopicRows.class);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Map<StreamName, Set<String>> keys = new EnumMap<>(StreamName.class);
    private final Map<String, OutputRecord> firing = new HashMap<>();

    private TopicRows() {}

    /** Reads the topics to their ends, and waits if the brokers are away. Without the right to read it finds no rows. */
    static TopicRows read(Brokers brokers, ProducerSettings producerSettings, Predicate<String> wanted) {
        Map<String, StreamName> topics = Stream.of(StreamName.values())
                .filter(StreamName::needsEveryRow)
                .collect(Collectors.toMap(producerSettings::topic, streamName -> streamName));
        String keyPrefix = RecordCodec.key(producerSettings.cluster(), List.of()) + "/";
        while (true) {
            TopicRows rows = new TopicRows();
            try (Consumer<String, byte[]> consumer = consumer(brokers)) {
                Map<TopicPartition, Long> ends = seekToBeginning(consumer, topics.keySet());
                while (!reached(consumer, ends)) {
                    for (ConsumerRecord<String, byte[]> message : consumer.poll(POLL)) {
                        String key = message.key();
                        if (key != null && key.startsWith(keyPrefix) && wanted.test(key)) {
                            rows.apply(requireNonNull(topics.get(message.topic())), key, message.value());
                        }
                    }
                }
                return rows;
            } catch (TimeoutException e) {
                LOG.warn("Cannot read the topics {}.* yet: {}", producerSettings.prefix(), Brokers.explain(e));
            } catch (AuthorizationException e) {
                LOG.warn(
                        "Without the right to read the topics {}.*, rows that a crash has left there stay",
                        producerSettings.prefix());
                return new TopicRows();
            }
        }
    }

    private static Consumer<String, byte[]> consumer(Brokers brokers) {
        Properties properties = brokers.assignedConsumerProperties();
        // Another cluster's open transaction must not hide the last messages.
        properties.setProperty("isolation.level", "read_uncommitted");
        return new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer());
    }

    /** Returns the end offsets. */
    private static Map<TopicPartition, Long> seekToBeginning(Consumer<?, ?> consumer, Set<String> topics) {
        List<TopicPartition> partitions = topics.stream()
                .flatMap(topic -> consumer.partitionsFor(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        return consumer.endOffsets(partitions);
    }

    private static boolean reached(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private void apply(StreamName streamName, String key, byte @Nullable [] value) {
        remove(streamName, key);
        if (value == null) {
            return;
        }
        keys.computeIfAbsent(streamName, unused -> new HashSet<>()).add(key);
        if (streamName == StreamName.SLA_VIOLATIONS) {
            try {
                RecordCodec.read(value)
                        .filter(record -> record.row() instanceof ViolationRow row
                                && row.state() == ViolationRow.State.FIRING
                                && row.rule() != null)
                        .ifPresent(record -> firing.put(key, record));
            } catch (BadInput e) {
                LOG.warn("A message in the topic of {} is no record: {}", streamName, e.getMessage());
            }
        }
    }

    void remove(StreamName streamName, String key) {
        Set<String> known = keys.get(streamName);
        if (known != null && known.remove(key) && streamName == StreamName.SLA_VIOLATIONS) {
            firing.remove(key);
        }
    }

    Collection<OutputRecord> firing() {
        return firing.values();
    }

    /** A removal of each row. Kafka takes only its key. */
    Stream<SerializedRecord> tombstones() {
        return keys.entrySet().stream()
                .flatMap(stream -> stream.getValue().stream()
                        .map(key -> SerializedRecord.of(stream.getKey(), key, 0, true, new byte[0])));
    }

    void clear() {
        keys.clear();
        firing.clear();
    }
}
