package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How fresh the cluster's other rows are.
 *
 * @param asOf every update up to this time has reached the other streams; null until that is true of any time
 * @param problem why a source is not live
 * @param incomplete the sources whose lost updates have not been sent again; null if there are none
 * @param quiet the senders without heartbeats that have lately sent nothing; null if there are none
 * @param replay true if the input is files or standard input; otherwise null
 * @param omitted the streams that {@code asOf} says nothing about, because they are not written; null if all are
 */
@RecordBuilder
public record SourcesRow(
        SourceState state,
        @Nullable Instant lastHeard,
        long gaps,
        @Nullable Instant asOf,
        @Nullable String problem,
        @Nullable List<String> incomplete,
        @Nullable List<String> quiet,
        @Nullable UnknownChecks unknownChecks,
        @Nullable Boolean replay,
        @Nullable List<String> omitted)
        implements Row {
    /** A message naming those of the needed streams that are not written; null if all are. */
    public @Nullable String omission(Collection<StreamName> needed) {
        List<String> missing = needed.stream()
                .map(StreamName::toString)
                .filter(name -> omitted != null && omitted.contains(name))
                .toList();
        return missing.isEmpty() ? null : "the setting streams leaves out " + String.join(", ", missing);
    }

    @Override
    public List<?> identity() {
        return List.of();
    }
}
