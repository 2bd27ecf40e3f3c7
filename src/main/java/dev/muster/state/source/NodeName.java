package dev.muster.state.source;

import org.jspecify.annotations.Nullable;

/**
 * What people call the node with this id, and what tells a rebuilt node from another of that name.
 *
 * @param joined in epoch milliseconds; null if only the name is known
 */
public record NodeName(
        String node,
        String name,
        @Nullable String datacenter,
        boolean ready,
        @Nullable Long joined) {}
