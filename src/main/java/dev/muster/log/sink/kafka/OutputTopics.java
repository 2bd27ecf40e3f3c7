package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.kafka.Brokers;
import dev.muster.log.kafka.Partitions;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the output's missing topics, and finds out how large a message they take. */
final class OutputTopics {
    private static final Logger LOG = LoggerFactory.getLogger(OutputTopics.class);

    /** The default of the producer, and just below that of the broker. */
    static final int DEFAULT_MAX_MESSAGE_BYTES = 1024 * 1024;

    private static final String HISTORY_MILLIS =
            Long.toString(Duration.ofDays(30).toMillis());

    /** Kafka does not compact the newest segment. By default that spans a week, which every reader would go through. */
    private static final String SEGMENT_MILLIS =
            Long.toString(Duration.ofHours(1).toMillis());

    /**
     * How often to describe a topic that another writer has just created, while its metadata spreads to the brokers.
     */
    private static final int MAX_ATTEMPTS = 100;

    private static final long RETRY_MILLIS = 100;

    /** Without these topics the job warns and runs on: failing would cost every alert, and no alert depends on them. */
    private static final Set<StreamName> OPTIONAL = EnumSet.of(
            StreamName.SLA_STATS,
            StreamName.NODE_SPECS,
            StreamName.MAINTENANCE,
            StreamName.RULE_STATES,
            StreamName.RULE_SETTINGS);

    private OutputTopics() {}

    /**
     * @param streams those that have a topic
     * @param maxMessageBytes the size of the largest message that the producer and every topic accept
     */
    record Prepared(Set<StreamName> streams, int maxMessageBytes) {}

    static Prepared prepare(Properties client, ProducerSettings producerSettings) throws IOException {
        int limit = Integer.parseInt(
                client.getProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(DEFAULT_MAX_MESSAGE_BYTES))
                        .trim());
        Admin admin = Admin.create(client);
        try {
            Set<StreamName> streams = createMissing(admin, producerSettings, awaitTopics(admin, producerSettings));
            for (StreamName stream : streams) {
                limit = Math.min(limit, maxMessageBytes(admin, producerSettings.topic(stream), stream));
            }
            awaitLeaders(admin, producerSettings, streams);
            return new Prepared(streams, limit);
        } catch (ExecutionException e) {
            throw new IOException(
                    "Cannot prepare the topics " + producerSettings.prefix() + ".* at "
                            + client.getProperty(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG) + ": " + Brokers.explain(e),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted while preparing the topics " + producerSettings.prefix() + ".*", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /**
     * Lists the topics, retrying while the brokers are unreachable. Failing would restart the job, and reset the timer
     * of {@code source-stale}.
     */
    private static Set<String> awaitTopics(Admin admin, ProducerSettings producerSettings)
            throws ExecutionException, InterruptedException {
        while (true) {
            try {
                return Brokers.topics(admin);
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TimeoutException)) {
                    throw e;
                }
                LOG.warn("Cannot write the topics {}.* yet: {}", producerSettings.prefix(), Brokers.explain(e));
            }
        }
    }

    /**
     * Returns the streams that have a topic afterwards. It asks only for the missing ones, so that a user who may not
     * create topics can write to existing ones.
     */
    private static Set<StreamName> createMissing(Admin admin, ProducerSettings producerSettings, Set<String> existing)
            throws ExecutionException, InterruptedException {
        List<NewTopic> missing = StreamName.results().stream()
                .filter(stream -> !existing.contains(producerSettings.topic(stream)))
                .map(stream -> new NewTopic(producerSettings.topic(stream), Optional.empty(), Optional.empty())
                        .configs(configs(stream)))
                .toList();
        Set<StreamName> streams = StreamName.results();
        Map<String, KafkaFuture<Void>> creations = admin.createTopics(missing).values();
        for (StreamName stream : StreamName.results()) {
            String topic = producerSettings.topic(stream);
            try {
                creations.getOrDefault(topic, KafkaFuture.completedFuture(null)).get();
            } catch (ExecutionException e) {
                // Another parallel writer may have created the topic first.
                if (e.getCause() instanceof TopicExistsException) {
                    continue;
                }
                if (!OPTIONAL.contains(stream) || e.getCause() instanceof RetriableException) {
                    throw e;
                }
                LOG.warn(
                        "The stream {} is not written, because the topic {} is missing and cannot be created: {}."
                                + " Create it with cleanup.policy=compact, and restart Muster",
                        stream,
                        topic,
                        Brokers.explain(e));
                streams.remove(stream);
            }
        }
        return streams;
    }

    /**
     * Waits until each partition's leader answers an offset lookup. A new partition is in the metadata before its
     * leader takes writes. If that refuses an idempotent producer's first batch and takes its second, the first stays
     * out of sequence, and fails the job when it expires.
     */
    private static void awaitLeaders(Admin admin, ProducerSettings producerSettings, Set<StreamName> streams)
            throws InterruptedException {
        List<String> topics = streams.stream().map(producerSettings::topic).toList();
        try {
            List<TopicPartition> partitions = Partitions.of(
                    admin.describeTopics(topics).allTopicNames().get().values());
            ListOffsetsOptions options = new ListOffsetsOptions().timeoutMs(Brokers.TIMEOUT_MILLIS);
            Partitions.offsets(admin, partitions, OffsetSpec.latest(), options)
                    .all()
                    .get();
        } catch (ExecutionException e) {
            // Go on: the producer waits for a missing leader anyway, and can write the other partitions meanwhile.
            LOG.warn(
                    "Not every partition of the topics {}.* has answered: {}",
                    producerSettings.prefix(),
                    Brokers.explain(e));
        }
    }

    private static Map<String, String> configs(StreamName stream) {
        if (stream == StreamName.REJECTS) {
            return Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "delete", TopicConfig.RETENTION_MS_CONFIG, HISTORY_MILLIS);
        }
        if (stream == StreamName.RUNS) {
            return Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG,
                    "compact,delete",
                    TopicConfig.RETENTION_MS_CONFIG,
                    HISTORY_MILLIS);
        }
        return Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact", TopicConfig.SEGMENT_MS_CONFIG, SEGMENT_MILLIS);
    }

    private static int maxMessageBytes(Admin admin, String topic, StreamName stream)
            throws ExecutionException, InterruptedException {
        Config config = describe(admin, topic);
        if ((!stream.history() || stream == StreamName.SLA_STATS)
                && value(config, TopicConfig.CLEANUP_POLICY_CONFIG).orElse("").contains("delete")) {
            LOG.warn("The topic {} will lose rows that rarely change; set its cleanup.policy to compact", topic);
        }
        return value(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                .map(Integer::parseInt)
                .orElse(DEFAULT_MAX_MESSAGE_BYTES);
    }

    private static Config describe(Admin admin, String topic) throws ExecutionException, InterruptedException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        for (int attempt = 1; ; attempt++) {
            try {
                return requireNonNull(
                        admin.describeConfigs(List.of(resource)).all().get().get(resource));
            } catch (ExecutionException e) {
                if (e.getCause() instanceof AuthorizationException) {
                    return new Config(List.of());
                }
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || attempt == MAX_ATTEMPTS) {
                    throw e;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private static Optional<String> value(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }
}
