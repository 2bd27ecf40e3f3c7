package dev.muster.state.job;

import dev.muster.state.TimedId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job's runs in Armada's terms.
 *
 * @param latestReported the time of the latest run's newest report, which breaks ties
 */
public record RunTally(
        int runs,
        int attempts,
        int returned,
        @Nullable TimedId latest,
        @Nullable Instant latestReported) {
    public static final RunTally EMPTY = new RunTally(0, 0, 0, null, null);
}
