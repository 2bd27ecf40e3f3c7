package dev.muster.state.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one subtask of a Kafka input has come, or what is known of the sender. The
 * offsets to resume from are the connector's own state.
 *
 * @param lastHeard null until the first contact
 * @param heartbeat the time of the newest heartbeat read, if there was one
 * @param completeTo the time of the newest heartbeat whose preceding updates are known to be read
 * @param topicId of the topic that the positions are in; null until that is known
 */
public record KafkaProgress(
        List<KafkaPartitionProgress> partitions,
        long watermark,
        long gaps,
        @Nullable Long lastHeard,
        @Nullable Long heartbeat,
        @Nullable Long completeTo,
        @Nullable String topicId) {}
