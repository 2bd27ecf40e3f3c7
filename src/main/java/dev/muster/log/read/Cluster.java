package dev.muster.log.read;

import dev.muster.log.Header;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the output says about one cluster.
 *
 * @param name empty for an output in which no run has named itself yet
 * @param header that of the record that holds {@code source}
 * @param doubt why rows of this cluster are missing
 * @param rulesDoubt why a rule without a row in {@code rule-states} need not be quiet. No other row depends on those
 */
public record Cluster(
        String name,
        @Nullable Header header,
        @Nullable SourcesRow source,
        Rows rows,
        @Nullable String doubt,
        @Nullable String rulesDoubt) {
    /** One of which the output holds no current row. */
    static Cluster unknown(String name) {
        return new Cluster(name, null, null, new Rows(new Rows.Content()), null, null);
    }

    /** Whether a record is of this cluster and no leftover of another epoch. */
    boolean owns(Header record) {
        return record.cluster().equals(name) && (header == null || header.epoch() == record.epoch());
    }

    /** A message if the setting {@code streams} leaves this stream out, so that its rows are outdated; else null. */
    public @Nullable String omission(StreamName streamName) {
        return source == null ? null : source.omission(List.of(streamName));
    }

    /** The {@code asOf} of its source, or the time of the newest row while a replay is still being read. */
    @Nullable
    Instant newest() {
        if (source == null) {
            return null;
        }
        return replaying() ? rows.newest() : source.asOf();
    }

    /** Whether it comes from files or standard input whose end has not been reached. */
    boolean replaying() {
        return source != null && Boolean.TRUE.equals(source.replay()) && source.state() == SourceState.CATCHING_UP;
    }
}
