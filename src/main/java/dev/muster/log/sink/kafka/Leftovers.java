package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.kafka.Brokers;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.Precedence;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordLine;
import dev.muster.log.SerializedRecord;
import dev.muster.log.Versioned;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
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

/** One cluster's rows that were in the output topics at the start, less those that the job has claimed since. */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Map<StreamName, NewestByKey<String, Leftover>> rows = new EnumMap<>(StreamName.class);

    /** @param firing the record, if it is that of a firing episode, which has to be resolved before it is removed */
    private record Leftover(long seq, @Nullable OutputRecord firing) implements Versioned {}

    private Leftovers() {}

    /** Reads the topics to their ends, retrying on timeouts. Without read permission it finds no rows. */
    static Leftovers read(Brokers brokers, ProducerSettings producerSettings, Predicate<String> wanted) {
        Map<String, StreamName> topics = producerSettings.stateTopics();
        String keyPrefix = RecordCodec.key(producerSettings.cluster(), List.of()) + "/";
        while (true) {
            Leftovers found = new Leftovers();
            try (Consumer<String, byte[]> consumer = consumer(brokers)) {
                Map<TopicPartition, Long> ends = seekToBeginning(consumer, topics.keySet());
                while (!reached(consumer, ends)) {
                    for (ConsumerRecord<String, byte[]> message : consumer.poll(POLL)) {
                        String key = message.key();
                        if (key != null && key.startsWith(keyPrefix) && wanted.test(key)) {
                            found.apply(requireNonNull(topics.get(message.topic())), key, message.value());
                        }
                    }
                }
                return found;
            } catch (TimeoutException e) {
                LOG.warn("Cannot read the topics {}.* yet: {}", producerSettings.prefix(), Brokers.explain(e));
            } catch (AuthorizationException e) {
                LOG.warn(
                        "Without the right to read the topics {}.*, rows that a crash has left there stay",
                        producerSettings.prefix());
                return new Leftovers();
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
        if (value == null) {
            rows(streamName).forget(key);
            return;
        }
        RecordLine line = RecordLine.of(value);
        OutputRecord firing = streamName == StreamName.SLA_VIOLATIONS ? firingEpisode(value) : null;
        rows(streamName).put(key, new Leftover(line == null ? 0 : line.seq(), firing));
    }

    private static @Nullable OutputRecord firingEpisode(byte[] value) {
        try {
            return RecordCodec.read(value)
                    .filter(record -> record.row() instanceof ViolationRow row
                            && row.state() == ViolationRow.State.FIRING
                            && row.rule() != null)
                    .orElse(null);
        } catch (BadInput e) {
            LOG.warn("A message in the topic of {} is no record: {}", StreamName.SLA_VIOLATIONS, e.getMessage());
            return null;
        }
    }

    private NewestByKey<String, Leftover> rows(StreamName streamName) {
        return rows.computeIfAbsent(streamName, unused -> new NewestByKey<>(Precedence.LAST_READ));
    }

    /** Notes that the job knows this row, which is therefore no leftover. */
    void claim(StreamName streamName, String key) {
        rows(streamName).forget(key);
    }

    Stream<OutputRecord> firing() {
        return rows(StreamName.SLA_VIOLATIONS).records().stream().flatMap(each -> Stream.ofNullable(each.firing()));
    }

    /** A tombstone for each remaining key. */
    Stream<SerializedRecord> tombstones() {
        return rows.entrySet().stream()
                .flatMap(stream -> stream.getValue().keys().stream()
                        .map(key -> SerializedRecord.of(stream.getKey(), key, 0, true, new byte[0])));
    }

    void clear() {
        rows.clear();
    }
}
