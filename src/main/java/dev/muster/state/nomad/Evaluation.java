package dev.muster.state.nomad;

import dev.muster.state.cluster.PlacementFailure;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of Nomad's scheduler that waits: for room, if it is blocked, or for the end of a back-off.
 *
 * @param failures why it is blocked; empty once it no longer is, although Nomad leaves them on it
 * @param waitUntil when it will replace the allocations that name it as their follow-up; null once it has run
 */
public record Evaluation(
        String id,
        long version,
        long createIndex,
        List<PlacementFailure> failures,
        @Nullable Instant waitUntil) {

    public boolean waits() {
        return !failures.isEmpty() || waitUntil != null;
    }
}
