package dev.muster.rules.sla;

import dev.muster.state.sla.SlaEvent;

/**
 * Spreads the SLA figures over a few keys. Every report of a source has to reach every key, which rules out one for each
 * job.
 */
public final class SlaShards {
    /** A job's shard is part of every savepoint, so this never changes. */
    static final int COUNT = 16;

    private SlaShards() {}

    public static String key(SlaEvent event) {
        return Integer.toString(
                event.job() == null
                        ? event.shard()
                        : Math.floorMod(event.job().key().hashCode(), COUNT));
    }
}
