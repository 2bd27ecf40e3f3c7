package dev.muster.log.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Json;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/**
 * Each topic's origin: its id and log start offsets. Compaction changes neither, while deleting the topic or its
 * messages does.
 *
 * <p>Each {@code sources} message names the origins at which the topics hold every row. Without them a reader could not tell
 * a topic that was emptied from a stream that has no rows.
 *
 * @param byTopic each topic's id and the sum of its partitions' first offsets
 */
public record TopicOrigins(Map<String, String> byTopic) {
    /** Stands in for a missing header. No topic then counts as emptied. */
    public static final TopicOrigins NONE = new TopicOrigins(Map.of());

    public static final String HEADER = "muster-topics";

    public TopicOrigins {
        byTopic = requireNonNullElse(byTopic, Map.of());
    }

    /** Describes those of the topics that exist. */
    public static List<TopicDescription> describe(Admin admin, Collection<String> topics, Duration timeout)
            throws ExecutionException, InterruptedException, TimeoutException {
        List<TopicDescription> existing = new ArrayList<>();
        for (KafkaFuture<TopicDescription> topic :
                admin.describeTopics(topics).topicNameValues().values()) {
            try {
                existing.add(topic.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return existing;
    }

    public static TopicOrigins fetch(Admin admin, List<TopicDescription> topics, Duration timeout)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<String, Long> sums = new HashMap<>();
        Partitions.offsets(admin, Partitions.of(topics), OffsetSpec.earliest(), new ListOffsetsOptions())
                .all()
                .get(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .forEach((partition, first) -> sums.merge(partition.topic(), first.offset(), Long::sum));
        Map<String, String> origins = new HashMap<>();
        topics.forEach(topic -> origins.put(topic.name(), topic.topicId() + "@" + sums.get(topic.name())));
        return new TopicOrigins(origins);
    }

    public static TopicOrigins of(Headers headers) {
        Header header = headers.lastHeader(HEADER);
        try {
            return header == null || header.value() == null
                    ? NONE
                    : requireNonNullElse(Json.read(header.value(), TopicOrigins.class), NONE);
        } catch (UncheckedIOException e) {
            return NONE;
        }
    }

    /** Whether a topic that is named here has since lost messages, or is gone. */
    public boolean emptied(String topic, TopicOrigins later) {
        return byTopic.containsKey(topic) && !byTopic.get(topic).equals(later.byTopic.get(topic));
    }
}
