package dev.muster.log.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.KafkaSettings;
import dev.muster.log.kafka.Partitions;
import dev.muster.log.kafka.Tombstones;
import dev.muster.log.kafka.TopicLookup;
import dev.muster.log.kafka.TopicOrigins;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows the committed messages of the topics {@code PREFIX.<stream>}. It joins no group and creates no topic. */
final class KafkaFeed implements Feed {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Endpoint.Kafka place;
    private final TopicLookup lookup;
    private final KafkaConsumer<String, byte[]> consumer;
    private final Map<String, String> origins = new HashMap<>();

    /** By the key of a {@code sources} row, the topic origins in its message's header. */
    private final Map<String, TopicOrigins> writerOrigins = new HashMap<>();

    private final Map<TopicPartition, Long> positions = new HashMap<>();

    private KafkaFeed(Endpoint.Kafka place, TopicLookup lookup, KafkaConsumer<String, byte[]> consumer) {
        this.place = place;
        this.lookup = lookup;
        this.consumer = consumer;
    }

    static Feed open(Endpoint.Kafka place, KafkaSettings settings) throws IOException {
        Properties properties = properties(place, settings);
        TopicLookup lookup = null;
        try {
            lookup = new TopicLookup(properties, ANSWER_TIMEOUT);
            return new KafkaFeed(
                    place,
                    lookup,
                    new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer()));
        } catch (KafkaException e) {
            if (lookup != null) {
                lookup.close();
            }
            throw failure(place, e);
        }
    }

    private static Properties properties(Endpoint.Kafka place, KafkaSettings settings) {
        Properties properties;
        try {
            properties = settings.load();
        } catch (IOException e) {
            throw new BadSetting("kafka.propertiesFile " + settings.propertiesFile() + " is not a readable file");
        }
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.putAll(Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, place.servers(),
                ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
                // A fetch that waits for new messages of one topic delays the fetch of the next topic.
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, String.valueOf(POLL.toMillis())));
        return properties;
    }

    @Override
    public boolean read(Map<StreamName, ? extends Listener> streams, Set<StreamName> allVersions, Duration timeout)
            throws IOException {
        Map<String, Listener> listeners = new HashMap<>();
        streams.forEach((topic, listener) -> listeners.put(topic(topic), listener));
        try {
            List<TopicPartition> partitions = partitions(listeners);
            Map<TopicPartition, Long> committed = lookup.ends(partitions, IsolationLevel.READ_COMMITTED);
            // An open transaction, even another cluster's, hides the committed messages behind it.
            Map<TopicPartition, Long> written = lookup.ends(partitions, IsolationLevel.READ_UNCOMMITTED);
            written.forEach((partition, end) -> {
                if (end < positions.getOrDefault(partition, 0L)) {
                    restart(partition.topic(), listeners);
                }
            });
            if (!readTo(committed, listeners, ANSWER_TIMEOUT, true)) {
                throw new TimeoutException();
            }
            return readTo(written, listeners, timeout, false);
        } catch (KafkaException | ExecutionException | TimeoutException e) {
            throw failure(place, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(place, e);
        }
    }

    /** Lists the partitions of the topics that exist, and restarts the listener of a topic whose origin has changed. */
    private List<TopicPartition> partitions(Map<String, Listener> listeners)
            throws ExecutionException, InterruptedException, TimeoutException {
        List<TopicDescription> existing = lookup.describe(listeners.keySet());
        Map<String, String> now = new HashMap<>(lookup.origins(existing).byTopic());
        // Retention moves the start offsets of the runs topic, which is no loss, so compare only its id.
        existing.stream()
                .filter(topic -> topic.name().equals(topic(StreamName.RUNS)))
                .forEach(topic -> now.put(topic.name(), topic.topicId().toString()));
        for (String topic : listeners.keySet()) {
            String before = origins.remove(topic);
            if (before != null && !before.equals(now.get(topic))) {
                restart(topic, listeners);
            }
        }
        origins.putAll(now);
        return Partitions.of(existing);
    }

    private String topic(StreamName streamName) {
        return place.name() + "." + streamName;
    }

    @Override
    public boolean emptied(StreamName streamName, String sourcesKey) {
        return writerOrigins
                .getOrDefault(sourcesKey, TopicOrigins.NONE)
                .emptied(topic(streamName), new TopicOrigins(origins));
    }

    @Override
    public boolean lacks(StreamName streamName) {
        return !origins.containsKey(topic(streamName));
    }

    private void restart(String topic, Map<String, Listener> listeners) {
        positions.keySet().removeIf(partition -> partition.topic().equals(topic));
        requireNonNull(listeners.get(topic)).restart();
    }

    /** Reads up to the offsets; false on a timeout. With {@code fromProgress}, each message resets the timeout. */
    private boolean readTo(
            Map<TopicPartition, Long> ends, Map<String, Listener> listeners, Duration limit, boolean fromProgress) {
        List<TopicPartition> behind = behind(ends);
        consumer.assign(behind);
        behind.forEach(this::seek);
        long started = System.nanoTime();
        while (!behind.isEmpty()
                && Duration.ofNanos(System.nanoTime() - started).compareTo(limit) < 0) {
            for (ConsumerRecord<String, byte[]> message : consumer.poll(POLL)) {
                deliver(message, requireNonNull(listeners.get(message.topic())));
                started = fromProgress ? System.nanoTime() : started;
            }
            // The position also passes commit markers and aborted messages, which no poll returns.
            consumer.assignment().forEach(each -> positions.put(each, consumer.position(each, ANSWER_TIMEOUT)));
            behind = behind(ends);
        }
        return behind.isEmpty();
    }

    private List<TopicPartition> behind(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .filter(end -> positions.getOrDefault(end.getKey(), 0L) < end.getValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private void seek(TopicPartition partition) {
        Long position = positions.get(partition);
        if (position == null) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, position);
        }
    }

    private void deliver(ConsumerRecord<String, byte[]> message, Listener listener) {
        String key = requireNonNullElse(message.key(), "");
        if (message.topic().equals(topic(StreamName.SOURCES))) {
            writerOrigins.put(key, TopicOrigins.of(message.headers()));
        }
        if (message.value() == null) {
            listener.tombstone(key, Tombstones.seq(message.headers()));
        } else {
            listener.record(key, message.value());
        }
        positions.put(new TopicPartition(message.topic(), message.partition()), message.offset() + 1);
    }

    private static IOException failure(Endpoint.Kafka place, Exception failure) {
        Throwable cause = failure;
        while (!(cause instanceof ApiException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        // Only a broker's error message is shown. The client's own may quote a property, such as a password.
        String why = cause instanceof ApiException
                ? cause.getMessage()
                : cause instanceof TimeoutException
                        ? "no answer within " + SummaryText.age(ANSWER_TIMEOUT)
                        : cause.getClass().getSimpleName() + "; check the address and the kafka settings";
        return new IOException("cannot read Kafka at " + place.servers() + ": " + why, failure);
    }

    @Override
    public void close() {
        lookup.close();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
