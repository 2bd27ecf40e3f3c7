package dev.muster.state.source;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one subtask of a Kafka input has come, or what is known of the sender. The offsets to resume from are the
 * connector's own state.
 *
 * @param lastHeard null until the first contact
 * @param heartbeat the time of the newest heartbeat read, if there was one
 * @param completeTo the time of the newest heartbeat whose preceding updates are known to be read
 * @param topicId of the topic that the positions are in; null until that is known
 * @param lastArrival when the newest message that was not rejected reached Kafka; 0 if none is known
 * @param lostUntil the time from which a resend makes good all that Kafka deleted unread
 * @param heartbeatResentAt when the sender last declared that it had sent everything again; 0 if it never has
 * @param resentAt the same, of the declarations whose preceding updates are known to be read
 * @param wasLive whether the subtask has ever read all its partitions to their end
 */
@RecordBuilder
public record KafkaProgress(
        List<KafkaPartitionProgress> partitions,
        long watermark,
        long gaps,
        @Nullable Long lastHeard,
        @Nullable Long heartbeat,
        @Nullable Long completeTo,
        @Nullable String topicId,
        long lastArrival,
        long lostUntil,
        long heartbeatResentAt,
        long resentAt,
        boolean wasLive) {}
