package dev.muster.log.sink.kafka;

import dev.muster.config.BadSetting;
import dev.muster.config.Delivery;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.StreamName;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerConfig;

/** The topics, delivery guarantee and client properties of the output's producers. */
record ProducerSettings(Delivery delivery, String prefix, String cluster, long checkpointIntervalMillis)
        implements Serializable {
    /** The most that a broker allows by default. The connector's own default is above it. */
    private static final Duration DEFAULT_TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private static final Duration MIN_TRANSACTION_TIMEOUT = Duration.ofSeconds(30);
    private static final int MIN_CHECKPOINTS_PER_TIMEOUT = 10;

    /** Twice the throughput of Kafka's default, which suits much smaller messages. */
    private static final int BATCH_BYTES = 256 * 1024;

    String topic(StreamName stream) {
        return prefix + "." + stream;
    }

    /** By topic, the streams that must hold exactly the job's current rows. */
    Map<String, StreamName> stateTopics() {
        return StreamName.results().stream()
                .filter(StreamName::needsEveryRow)
                .collect(Collectors.toMap(this::topic, stream -> stream));
    }

    /**
     * The prefix of this job's transactional ids. The connector aborts every open transaction with this prefix, so it
     * must not be a prefix of another job's. The slashes ensure that, since neither part can hold one.
     */
    String transactionalIdPrefix() {
        return "muster/" + prefix + "/" + RecordCodec.key(cluster, List.of()) + "/";
    }

    /** Adds the defaults to a client's properties. */
    Properties producerProperties(Properties client, int maxMessageBytes) {
        checkTransactionTimeout(client);
        Properties properties = new Properties();
        properties.setProperty(
                ProducerConfig.BATCH_SIZE_CONFIG, Integer.toString(Math.min(BATCH_BYTES, maxMessageBytes)));
        properties.setProperty(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, Long.toString(transactionTimeoutMillis(client)));
        // Without it a retry could reorder the records of one key.
        properties.setProperty(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        properties.putAll(client);
        return properties;
    }

    /**
     * Refuses a timeout that a checkpoint could outlast. Kafka would discard the records, and the connector only logs
     * that.
     */
    void checkTransactionTimeout(Properties client) {
        long timeout = transactionTimeoutMillis(client);
        long least =
                Math.max(MIN_TRANSACTION_TIMEOUT.toMillis(), MIN_CHECKPOINTS_PER_TIMEOUT * checkpointIntervalMillis);
        if (delivery == Delivery.EXACTLY_ONCE && timeout < least) {
            throw new BadSetting("Kafka's transaction.timeout.ms (" + timeout + ") must be at least " + least
                    + " with a checkpoint every " + checkpointIntervalMillis + " ms, because a transaction that times"
                    + " out is lost; raise it in kafka.properties or lower execution.checkpointing.interval");
        }
    }

    private static long transactionTimeoutMillis(Properties client) {
        String given = client.getProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG);
        return given == null ? DEFAULT_TRANSACTION_TIMEOUT.toMillis() : Long.parseLong(given.trim());
    }
}
