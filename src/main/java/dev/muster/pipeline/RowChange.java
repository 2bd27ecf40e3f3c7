package dev.muster.pipeline;

import dev.muster.format.RecordCodec;
import dev.muster.model.Published;
import dev.muster.model.Row;
import dev.muster.model.Topic;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A row as its owner states it, before it is compared with the last one and numbered.
 *
 * @param body its JSON without the header; for a removal, the identifying fields
 * @param expires when the row removes itself, with the body {@code removal}; null if it does not
 * @param asOf see {@link Published}
 */
@RecordBuilder
public record RowChange(
        Topic topic,
        String key,
        long clock,
        String body,
        boolean deleted,
        long generation,
        @Nullable Long expires,
        @Nullable String removal,
        @Nullable Long asOf) {

    /** The state key: the stream and the row's key. */
    String id() {
        return topic + "/" + key;
    }

    static RowChangeBuilder of(Row row, String cluster, long clock) {
        return RowChangeBuilder.builder()
                .topic(row.topic())
                .key(RecordCodec.key(cluster, row.identity()))
                .clock(clock)
                .body(RecordCodec.body(row));
    }
}
