package dev.muster.view.drain;

import dev.muster.output.row.SourceState;
import dev.muster.state.JobId;
import dev.muster.view.read.Cluster;
import dev.muster.view.read.Freshness;
import dev.muster.view.read.KnownNode;
import dev.muster.view.read.Snapshot;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One drain check, evaluated on each new snapshot of the output until its answer is final. */
final class DrainQuestion {
    private final List<String> names;
    private final Instant start;
    private final boolean allowStale;

    /** For each cluster, the time that its {@code asOf} must pass before its rows count as fresh. */
    private final Map<String, Instant> thresholds = new HashMap<>();

    /**
     * For each cluster, the jobs whose {@code job-stats} and {@code client-status} have disagreed in every fresh
     * snapshot.
     */
    private final Map<String, Set<JobId>> suspects = new HashMap<>();

    /** An answer, and whether waiting could still change it. */
    record Attempt(DrainAnswer answer, boolean settled) {}

    DrainQuestion(List<String> names, Instant start, boolean allowStale) {
        this.names = names;
        this.start = start;
        this.allowStale = allowStale;
    }

    Attempt ask(Snapshot snapshot, Instant now) {
        List<String> reasons = new ArrayList<>();
        List<Drain> drains = drains(snapshot, reasons);
        // A node that is not known may yet turn up in any cluster.
        List<Cluster> clusters =
                reasons.isEmpty() ? drains.stream().map(Drain::cluster).toList() : snapshot.clusters();
        Map<String, Freshness> freshness = new TreeMap<>();
        boolean worthWaiting = false;
        for (Cluster cluster : clusters) {
            Freshness fresh = snapshot.freshness(cluster, now);
            freshness.put(cluster.name(), fresh);
            Optional<String> objection = objection(cluster, fresh);
            objection.ifPresent(reasons::add);
            worthWaiting |= objection.isPresent() && !allowStale && !ended(cluster);
        }
        if (reasons.isEmpty()) {
            drains.forEach(drain -> reasons.addAll(contradictions(drain)));
            worthWaiting = freshness.values().stream().anyMatch(Freshness::live);
        }
        return reasons.isEmpty()
                ? new Attempt(DrainAnswer.of(names, drains, freshness), true)
                : new Attempt(DrainAnswer.unknown(names, reasons, freshness), !worthWaiting);
    }

    private List<Drain> drains(Snapshot snapshot, List<String> reasons) {
        Map<String, Drain> drains = new TreeMap<>();
        for (String name : names) {
            List<Match<KnownNode>> matches = Lookup.exactNodes(snapshot, name);
            if (matches.size() == 1) {
                Cluster cluster = matches.get(0).cluster();
                drains.computeIfAbsent(cluster.name(), unused -> new Drain(cluster, new TreeSet<>()))
                        .nodes()
                        .add(matches.get(0).id());
            } else {
                reasons.add(Lookup.complaint("node", name, matches));
            }
        }
        return List.copyOf(drains.values());
    }

    private static boolean ended(Cluster cluster) {
        return cluster.source() != null && cluster.source().state() == SourceState.ENDED;
    }

    private Optional<String> objection(Cluster cluster, Freshness freshness) {
        Instant asOf = freshness.asOf();
        if (asOf == null || freshness.state() == Freshness.State.UNKNOWN) {
            return Optional.of("the rows of cluster " + cluster.name() + " cannot be trusted");
        }
        if (allowStale) {
            return Optional.empty();
        }
        if (ended(cluster)) {
            return Optional.of("cluster " + cluster.name() + " is a replay; --allow-stale answers for its end");
        }
        // The asOf must also advance during the check, or a dead Muster whose clock ran ahead would look fresh.
        Instant threshold = thresholds.computeIfAbsent(cluster.name(), unused -> asOf.isAfter(start) ? asOf : start);
        return freshness.live() && asOf.isAfter(threshold)
                ? Optional.empty()
                : Optional.of("no data of cluster " + cluster.name() + " is newer than the start of this check");
    }

    /**
     * Names the jobs whose rows disagree. In a busy cluster some job is always between two writes, so for a job that is
     * not on the nodes it is enough that they agreed once.
     */
    private List<String> contradictions(Drain drain) {
        Map<JobId, String> found = drain.contradictions();
        Set<JobId> lasting = suspects.computeIfAbsent(drain.cluster().name(), unused -> new HashSet<>(found.keySet()));
        lasting.retainAll(found.keySet());
        Set<JobId> here = drain.jobsHere();
        return Stream.concat(
                        found.entrySet().stream()
                                .filter(job -> lasting.contains(job.getKey()) || here.contains(job.getKey()))
                                .map(Map.Entry::getValue),
                        drain.strangers())
                .distinct()
                .sorted()
                .toList();
    }
}
