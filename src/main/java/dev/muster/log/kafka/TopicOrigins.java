package dev.muster.log.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Json;
import java.io.UncheckedIOException;
import java.util.Map;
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
