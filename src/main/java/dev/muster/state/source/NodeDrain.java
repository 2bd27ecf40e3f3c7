package dev.muster.state.source;

import dev.muster.state.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Whether a node drains, by its newest update.
 *
 * @param expires the clock time at which a deleted node is forgotten; null if the node exists
 */
public record NodeDrain(
        String node,
        Stamp stamp,
        boolean draining,
        @Nullable Long expires) {}
