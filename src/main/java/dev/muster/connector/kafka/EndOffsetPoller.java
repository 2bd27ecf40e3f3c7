package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.kafka.Brokers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Asks the brokers where one subtask's partitions of a topic end. One thread uses it at a time.
 *
 * <p>A reader that has consumed every message can still be before the end offset, because transaction markers and
 * aborted or compacted messages take offsets too. So if a reader's position has not moved, a second consumer checks
 * whether any message lies ahead of it.
 */
final class EndOffsetPoller implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMillis(Brokers.TIMEOUT_MILLIS);
    private static final Duration POLL = Duration.ofMillis(20);

    /** A long stretch of aborted messages takes several lookups. */
    private static final int POLLS_PER_LOOKUP = 50;

    private final String topic;
    private final PartitionAssignment assignment;
    private final Admin admin;
    private final Consumer<byte[], byte[]> lookAhead;

    /** Per partition, an offset that is known to hold a message, so that it is not fetched again for a slow reader. */
    private final Map<Integer, Long> messageAt = new HashMap<>();

    private Map<Integer, Long> earlierPositions = Map.of();

    EndOffsetPoller(Brokers brokers, String topic, PartitionAssignment assignment) {
        Properties properties = brokers.assignedConsumerProperties();
        // Only the first message is needed, and a broker returns the first batch whatever its size.
        properties.setProperty("max.partition.fetch.bytes", "16384");
        this.topic = topic;
        this.assignment = assignment;
        this.lookAhead = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.admin = Admin.create(properties);
    }

    static TopicDescription describe(Admin admin, String topic) throws ExecutionException, InterruptedException {
        return requireNonNull(
                admin.describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs(Brokers.TIMEOUT_MILLIS))
                        .allTopicNames()
                        .get()
                        .get(topic));
    }

    /** Looks up the end offsets, and compares them with the reader's positions. */
    EndOffsets endOffsets(Map<Integer, Long> positions) throws ExecutionException, InterruptedException {
        long time = TopicClock.step(System.currentTimeMillis());
        TopicDescription found = describe(admin, topic);
        Set<TopicPartition> partitions = found.partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .filter(partition -> assignment.has(partition.partition()))
                .collect(Collectors.toSet());
        ListOffsetsResult starts = offsets(partitions, OffsetSpec.earliest());
        ListOffsetsResult ends = offsets(partitions, OffsetSpec.latest());

        Map<Integer, EndOffsets.OffsetRange> ranges = new HashMap<>();
        // A position restored without a topic id may be for a partition that no longer exists. Treat that as fully
        // read.
        positions.forEach((partition, at) -> ranges.put(partition, new EndOffsets.OffsetRange(at, at, at, false)));
        for (TopicPartition partition : partitions) {
            long start = starts.partitionResult(partition).get().offset();
            long end = ends.partitionResult(partition).get().offset();
            ranges.put(partition.partition(), range(partition, positions.get(partition.partition()), start, end));
        }
        earlierPositions = positions;
        return new EndOffsets(time, found.topicId().toString(), ranges);
    }

    private ListOffsetsResult offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions().timeoutMs(Brokers.TIMEOUT_MILLIS));
    }

    private EndOffsets.OffsetRange range(TopicPartition partition, @Nullable Long position, long start, long end) {
        if (position == null) {
            messageAt.remove(partition.partition());
            return new EndOffsets.OffsetRange(0, start, end, false);
        }
        if (position < start || position > end) {
            messageAt.remove(partition.partition());
            return new EndOffsets.OffsetRange(position, start, end, true);
        }
        boolean stoppedShort = position < end
                && position.equals(earlierPositions.get(partition.partition()))
                && !position.equals(messageAt.get(partition.partition()));
        return new EndOffsets.OffsetRange(
                position, stoppedShort ? nextMessage(partition, position) : position, end, false);
    }

    /** The first offset from {@code position} on that holds a committed message, or lies in an open transaction. */
    private long nextMessage(TopicPartition partition, long position) {
        List<TopicPartition> only = List.of(partition);
        long decided = requireNonNull(lookAhead.endOffsets(only, TIMEOUT).get(partition));
        lookAhead.assign(only);
        lookAhead.seek(partition, position);
        for (int i = 0; i < POLLS_PER_LOOKUP && lookAhead.position(partition, TIMEOUT) < decided; i++) {
            ConsumerRecords<byte[], byte[]> found = lookAhead.poll(POLL);
            if (!found.isEmpty()) {
                long offset = found.iterator().next().offset();
                messageAt.put(partition.partition(), offset);
                return offset;
            }
        }
        return lookAhead.position(partition, TIMEOUT);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        lookAhead.close(CloseOptions.timeout(Duration.ZERO));
    }
}
