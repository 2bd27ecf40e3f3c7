package dev.muster.log.read;

import dev.muster.log.Header;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The current rows at one reading.
 *
 * @param clusters in name order, and never none: an empty output is one cluster of which nothing is known
 * @param doubt why rows may be missing or older than their {@code sources} row says
 */
public record Snapshot(List<Cluster> clusters, @Nullable String doubt, Duration staleAfter) {
    public Freshness freshness(Cluster cluster, Instant now) {
        String objection = doubt == null ? cluster.doubt() : doubt;
        if (objection == null && cluster.replaying()) {
            return Freshness.replaying(cluster.newest(), now);
        }
        return Freshness.judge(cluster.source(), objection, now, staleAfter);
    }

    /** The day after the last one that the data reaches into. */
    public LocalDate endOfData(Instant now) {
        Instant newest = clusters.stream()
                .flatMap(cluster -> Stream.ofNullable(cluster.newest()))
                .max(Comparator.naturalOrder())
                .orElse(now);
        return LocalDate.ofInstant(newest.minusMillis(1), ZoneOffset.UTC).plusDays(1);
    }

    /** Adds the clusters of these names that only another stream has told of. They replace the nameless one. */
    public Snapshot including(Collection<String> names) {
        SortedMap<String, Cluster> all = new TreeMap<>();
        names.forEach(name -> all.put(name, Cluster.unknown(name)));
        clusters.forEach(cluster -> all.put(cluster.name(), cluster));
        if (all.size() > 1) {
            all.remove("");
        }
        return new Snapshot(List.copyOf(all.values()), doubt, staleAfter);
    }

    /** What a reader of this one cluster would have found. */
    public Snapshot only(String name) {
        Cluster only = clusters.stream()
                .filter(cluster -> cluster.name().equals(name))
                .findFirst()
                .orElseGet(() -> Cluster.unknown(name));
        return new Snapshot(List.of(only), doubt, staleAfter);
    }

    public Snapshot doubting(String why) {
        return new Snapshot(clusters, why, staleAfter);
    }

    /** Whether a record is from before its cluster's epoch. A new epoch's first rows may precede its {@code sources}. */
    public boolean supersedes(Header record) {
        return clusters.stream()
                .map(Cluster::header)
                .anyMatch(current -> current != null
                        && current.cluster().equals(record.cluster())
                        && current.epoch() != record.epoch()
                        && current.time().isAfter(record.time()));
    }
}
