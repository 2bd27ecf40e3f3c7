package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.kafka.Brokers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.LeaderNotAvailableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Asks the brokers where one subtask's partitions of a topic end. One thread uses it at a time.
 *
 * <p>A reader that has consumed every message can still be before the end offset, because transaction markers and
 * aborted or compacted messages take offsets too. So if a reader's position has not moved, a second consumer checks
 * whether any message lies ahead of it.
 */
final class EndOffsetPoller implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMillis(Brokers.TIMEOUT_MILLIS);

    /** A resend that ends this long after a loss is taken to have begun after it. */
    private static final Duration LONGEST_RESEND = Duration.ofHours(1);

    private static final Duration POLL = Duration.ofMillis(20);

    /** A long stretch of aborted messages takes several lookups. */
    private static final int POLLS_PER_LOOKUP = 50;

    private final String topic;
    private final PartitionAssignment assignment;
    private final Properties properties;
    private volatile Admin admin;
    private final Consumer<byte[], byte[]> lookAhead;

    /** Per partition, an offset that is known to hold a message, so that it is not fetched again for a slow reader. */
    private final Map<Integer, Long> messageAt = new HashMap<>();

    private Map<Integer, Long> earlierPositions = Map.of();
    private boolean unanswered;

    EndOffsetPoller(Brokers brokers, String topic, PartitionAssignment assignment) {
        properties = brokers.assignedConsumerProperties();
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
        if (unanswered) {
            // The client caches leaders, and waits for ever for one that has left the cluster (KAFKA-20673).
            admin.close(Duration.ZERO);
            admin = Admin.create(properties);
            unanswered = false;
        }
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
        positions.forEach((partition, at) -> ranges.put(partition, new EndOffsets.OffsetRange(at, at, at)));
        for (TopicPartition partition : partitions) {
            long start = offset(starts, partition, found);
            long end = offset(ends, partition, found);
            long position = positions.getOrDefault(partition.partition(), 0L);
            ranges.put(partition.partition(), range(partition, position, start, end, time));
        }
        earlierPositions = positions;
        return new EndOffsets(time, found.topicId().toString(), ranges);
    }

    private ListOffsetsResult offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions().timeoutMs(Brokers.TIMEOUT_MILLIS));
    }

    /** Awaits one partition's answer. The others may be well, so a failure names it. */
    private long offset(ListOffsetsResult asked, TopicPartition partition, TopicDescription topic)
            throws ExecutionException, InterruptedException {
        try {
            return asked.partitionResult(partition).get().offset();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TimeoutException || e.getCause() instanceof LeaderNotAvailableException)) {
                throw e;
            }
            unanswered = true;
            Node leader = topic.partitions().get(partition.partition()).leader();
            String why = leader == null || leader.isEmpty() ? "is offline" : "broker " + leader.id() + " leads";
            throw new KafkaException(
                    "the brokers do not answer for partition %d, which %s".formatted(partition.partition(), why));
        }
    }

    private EndOffsets.OffsetRange range(TopicPartition partition, long position, long start, long end, long now) {
        if (position < start || position > end) {
            messageAt.remove(partition.partition());
            // The deleted messages are older than the first that is left, which may be in the middle of a resend.
            long lostUntil = firstMessage(partition, start, end)
                    .filter(message -> message.timestamp() >= 0)
                    .map(message -> Math.min(message.timestamp() + LONGEST_RESEND.toMillis(), now))
                    .orElse(now);
            return new EndOffsets.OffsetRange(position, start, end, lostUntil, false);
        }
        boolean stoppedShort = position < end
                && Objects.equals(position, earlierPositions.get(partition.partition()))
                && !Objects.equals(position, messageAt.get(partition.partition()));
        if (!stoppedShort) {
            return new EndOffsets.OffsetRange(position, position, end);
        }
        long stable =
                requireNonNull(lookAhead.endOffsets(List.of(partition), TIMEOUT).get(partition));
        Optional<Long> found = firstMessage(partition, position, stable).map(ConsumerRecord::offset);
        found.ifPresent(offset -> messageAt.put(partition.partition(), offset));
        long next = found.orElseGet(() -> lookAhead.position(partition, TIMEOUT));
        return new EndOffsets.OffsetRange(position, next, end, null, next >= stable && next < end);
    }

    /** The first committed message from an offset on. If it finds none, the consumer stands where it stopped looking. */
    private Optional<ConsumerRecord<byte[], byte[]>> firstMessage(TopicPartition partition, long from, long until) {
        lookAhead.assign(List.of(partition));
        lookAhead.seek(partition, from);
        for (int i = 0; i < POLLS_PER_LOOKUP && lookAhead.position(partition, TIMEOUT) < until; i++) {
            ConsumerRecords<byte[], byte[]> found = lookAhead.poll(POLL);
            if (!found.isEmpty()) {
                return Optional.of(found.iterator().next());
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        lookAhead.close(CloseOptions.timeout(Duration.ZERO));
    }
}
