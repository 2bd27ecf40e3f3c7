package dev.muster.state.source;

import dev.muster.state.violation.Episode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the freshness stage keeps across a restore.
 *
 * @param omitted the streams that were not being written at {@code asOf}
 */
public record FreshnessState(
        @Nullable Long lastHeard,
        @Nullable Long asOf,
        long gaps,
        @Nullable Episode stale,
        @Nullable List<String> omitted) {
    public static final FreshnessState INITIAL = new FreshnessState(null, null, 0, null, null);
}
