package dev.muster.view.metrics;

import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.SourceState;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The Prometheus counters: restarts, out-of-memory kills and time over budget. Current rows do not hold them, so they
 * are added up from every record of a run or job.
 */
public final class Counters {
    private final Map<Epoch, EpochCounters> epochs = new HashMap<>();
    private final Set<String> uncounted = ConcurrentHashMap.newKeySet();
    private boolean firstReading = true;
    private boolean pastCompacted;
    private volatile Map<String, Map<GroupId, GroupCounts>> settled = Map.of();

    private record Epoch(String cluster, long epoch) {}

    /** Takes a record. Like {@link #settle}, it is for the reading thread only. */
    public void accept(OutputRecord record) {
        Header header = record.header();
        epochs.computeIfAbsent(
                        new Epoch(header.cluster(), header.epoch()),
                        unused -> new EpochCounters(header, firstReading ? Instant.MIN : header.time()))
                .accept(record);
    }

    /** Says that the first reading has missed records, because compaction had taken them. */
    public void markPastCompacted() {
        pastCompacted = true;
    }

    /** Ends one pass over the output, and publishes the counts to the threads that answer scrapes. */
    public void settle(Snapshot snapshot, Instant now) {
        epochs.values().removeIf(counters -> snapshot.supersedes(counters.latest()));
        Map<String, Map<GroupId, GroupCounts>> counts = new HashMap<>();
        for (Cluster cluster : snapshot.clusters()) {
            EpochCounters counters = cluster.header() == null
                    ? null
                    : epochs.get(new Epoch(cluster.name(), cluster.header().epoch()));
            if (counters != null) {
                Freshness freshness = snapshot.freshness(cluster, now);
                counters.settle(cluster.rows(), freshness);
                if (firstReading && (freshness.state() != Freshness.State.ENDED || pastCompacted)) {
                    counters.startAt(now);
                }
                // Use the sources row, not the freshness, which a failed read turns UNKNOWN even for an ended replay.
                if (cluster.source() == null || cluster.source().state() != SourceState.ENDED) {
                    uncounted.remove(cluster.name());
                } else if (firstReading && pastCompacted) {
                    uncounted.add(cluster.name());
                }
                counts.put(cluster.name(), counters.counts());
            }
        }
        firstReading = false;
        settled = counts;
    }

    /**
     * Null for an ended replay whose history was compacted, since zeros would wrongly suggest that nothing happened.
     */
    @Nullable
    Map<GroupId, GroupCounts> of(String cluster) {
        return uncounted.contains(cluster) ? null : settled.getOrDefault(cluster, Map.of());
    }
}
