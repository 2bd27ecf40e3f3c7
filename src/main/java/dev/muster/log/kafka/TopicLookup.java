package dev.muster.log.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Asks the brokers about topics and their offsets, again and again. One thread uses it at a time.
 *
 * <p>A client that has been in contact can hang on one broker while the others are well: it caches the partitions'
 * leaders, and waits for ever for one that has left the cluster (KAFKA-20673). So after a timeout a new client asks again.
 */
public final class TopicLookup implements AutoCloseable {
    private final Properties properties;
    private final Duration timeout;
    private volatile Admin admin;
    private boolean inContact;

    private interface Question<T> {
        T ask() throws ExecutionException, InterruptedException, TimeoutException;
    }

    /** @param timeout for each answer. It must outlast the time in which Kafka gives a silent broker up */
    public TopicLookup(Properties properties, Duration timeout) {
        this.properties = properties;
        this.timeout = timeout;
        this.admin = Admin.create(properties);
    }

    /** Describes those of the topics that exist. */
    public List<TopicDescription> describe(Collection<String> topics)
            throws ExecutionException, InterruptedException, TimeoutException {
        return withRetry(() -> existing(topics));
    }

    private List<TopicDescription> existing(Collection<String> topics)
            throws ExecutionException, InterruptedException, TimeoutException {
        List<TopicDescription> existing = new ArrayList<>();
        for (Future<TopicDescription> topic :
                admin.describeTopics(topics).topicNameValues().values()) {
            try {
                existing.add(await(topic));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return existing;
    }

    public TopicOrigins origins(List<TopicDescription> topics)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<String, Long> sums = new HashMap<>();
        offsets(Partitions.of(topics), OffsetSpec.earliest(), new ListOffsetsOptions())
                .forEach((partition, first) -> sums.merge(partition.topic(), first, Long::sum));
        Map<String, String> origins = new HashMap<>();
        topics.forEach(topic -> origins.put(topic.name(), topic.topicId() + "@" + sums.get(topic.name())));
        return new TopicOrigins(origins);
    }

    public Map<TopicPartition, Long> ends(List<TopicPartition> partitions, IsolationLevel level)
            throws ExecutionException, InterruptedException, TimeoutException {
        return offsets(partitions, OffsetSpec.latest(), new ListOffsetsOptions(level));
    }

    private Map<TopicPartition, Long> offsets(
            List<TopicPartition> partitions, OffsetSpec which, ListOffsetsOptions options)
            throws ExecutionException, InterruptedException, TimeoutException {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        withRetry(() -> await(
                        Partitions.offsets(admin, partitions, which, options).all()))
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    private <T> T withRetry(Question<T> question) throws ExecutionException, InterruptedException, TimeoutException {
        try {
            T answer = question.ask();
            inContact = true;
            return answer;
        } catch (TimeoutException e) {
            if (!inContact) {
                throw e;
            }
            Admin stuck = admin;
            admin = Admin.create(properties);
            stuck.close(Duration.ZERO);
            inContact = false;
            return withRetry(question);
        }
    }

    private <T> T await(Future<T> answer) throws ExecutionException, InterruptedException, TimeoutException {
        return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
