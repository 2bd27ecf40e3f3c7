package dev.muster.view;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Snapshot;
import java.time.Instant;

/** How far a cluster's data goes. */
public record ClusterFreshness(String cluster, Freshness freshness) {
    public static ClusterFreshness of(Snapshot snapshot, Cluster cluster, Instant now) {
        return new ClusterFreshness(cluster.name(), snapshot.freshness(cluster, now));
    }
}
