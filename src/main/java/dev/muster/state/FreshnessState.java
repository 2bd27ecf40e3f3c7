package dev.muster.state;

import org.jspecify.annotations.Nullable;

/** What the freshness stage keeps across a restore. */
public record FreshnessState(
        @Nullable Long lastHeard,
        @Nullable Long asOf,
        long gaps,
        @Nullable Episode stale) {
    public static final FreshnessState INITIAL = new FreshnessState(null, null, 0, null);
}
