package dev.muster.view.history;

import dev.muster.view.ClusterFreshness;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code history}.
 *
 * @param subject the job or node to which it is narrowed, for people
 * @param events in order. What was still going on at {@code since} is dated before it
 */
public record History(
        Instant since,
        Instant until,
        List<ClusterFreshness> clusters,
        @Nullable String subject,
        List<Event> events,
        List<Unknown> unknown) {}
