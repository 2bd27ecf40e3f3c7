package dev.muster.view.drain;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.rules.Policy;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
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
import java.util.stream.Stream;

/** One drain check, evaluated against successive snapshots of the output until one is fresh and consistent. */
final class DrainQuestion {
    private final NodeSelection selection;
    private final DrainOptions options;
    private final Policy policy;
    private final Instant start;

    /** For each cluster, the time that its {@code asOf} must pass before its rows count as fresh. */
    private final Map<String, Instant> thresholds = new HashMap<>();

    /**
     * For each cluster, the jobs whose {@code job-stats} and {@code client-status} have disagreed in every fresh
     * snapshot.
     */
    private final Map<String, Set<JobId>> inconsistent = new HashMap<>();

    DrainQuestion(NodeSelection selection, DrainOptions options, Policy policy, Instant start) {
        this.selection = selection;
        this.options = options;
        this.policy = policy;
        this.start = start;
    }

    /** @param claimed by cluster, the ids of the nodes that have a claim */
    Evidence ask(Snapshot snapshot, Map<String, Set<String>> claimed, Instant now) {
        List<String> reasons = new ArrayList<>();
        List<Drain> drains = selection.drains(snapshot, claimed, reasons);
        // A node that is not known may yet turn up in any cluster.
        List<Cluster> clusters =
                reasons.isEmpty() ? drains.stream().map(Drain::cluster).toList() : snapshot.clusters();
        Map<String, Freshness> freshness = new TreeMap<>();
        boolean worthWaiting = false;
        for (Cluster cluster : clusters) {
            Freshness fresh = snapshot.freshness(cluster, now);
            freshness.put(cluster.name(), fresh);
            Optional<String> staleness = staleness(cluster, fresh);
            staleness.ifPresent(reasons::add);
            worthWaiting |= staleness.isPresent() && !options.allowStale() && !ended(cluster);
            loss(cluster).ifPresent(reasons::add);
        }
        if (reasons.isEmpty()) {
            drains.forEach(drain -> reasons.addAll(contradictions(drain)));
            worthWaiting = freshness.values().stream().anyMatch(Freshness::live);
        }
        if (!reasons.isEmpty()) {
            return Evidence.lacking(reasons, freshness, !worthWaiting);
        }
        List<DrainRule> rules = new ArrayList<>();
        for (Drain drain : drains) {
            rules.add(new DrainRule(drain, options, allowed(drain.cluster(), reasons), policy));
        }
        return reasons.isEmpty()
                ? new Evidence(rules, reasons, freshness, true)
                : Evidence.lacking(reasons, freshness, true);
    }

    /** A name that fits no job allows nothing, so a script's list may outlive a job. One that fits several is refused. */
    private Set<JobId> allowed(Cluster cluster, List<String> reasons) {
        Set<JobId> allowed = new HashSet<>();
        for (String name : options.allowed()) {
            List<Match<JobId>> matches = Lookup.exactJobs(cluster, name);
            if (matches.size() > 1) {
                reasons.add("--allow " + Lookup.complaint("job", name, matches));
            }
            matches.forEach(match -> allowed.add(match.value()));
        }
        return allowed;
    }

    private static boolean ended(Cluster cluster) {
        return cluster.source() != null && cluster.source().state() == SourceState.ENDED;
    }

    private Optional<String> staleness(Cluster cluster, Freshness freshness) {
        Instant asOf = freshness.asOf();
        if (asOf == null || freshness.state() == Freshness.State.UNKNOWN) {
            return Optional.of(
                    cluster.name().isEmpty()
                            ? "the output has no rows yet"
                            : "the rows of cluster " + cluster.name() + " cannot be trusted");
        }
        if (options.allowStale()) {
            return Optional.empty();
        }
        if (ended(cluster)) {
            return Optional.of("cluster " + cluster.name() + " is a replay; --allow-stale answers for its end");
        }
        // The asOf must also advance during the check, or a dead Muster whose clock ran ahead would look fresh.
        Instant threshold = thresholds.computeIfAbsent(cluster.name(), unused -> asOf.isAfter(start) ? asOf : start);
        if (!freshness.live() || !asOf.isAfter(threshold)) {
            return Optional.of("no data of cluster " + cluster.name() + " is newer than the start of this check");
        }
        return Optional.ofNullable(cluster.source())
                .map(SourcesRow::quiet)
                .map(sources -> "the sender of " + SummaryText.list(sources)
                        + " has lately sent nothing and may be dead; have it send heartbeats");
    }

    private Optional<String> loss(Cluster cluster) {
        return Optional.ofNullable(cluster.source())
                .filter(source -> !options.allowGaps())
                .map(SourcesRow::incomplete)
                .map(sources -> "updates of " + SummaryText.list(sources) + " were lost; send everything again and then"
                        + " a heartbeat with \"complete\": true, or give --allow-gaps");
    }

    /**
     * Names the jobs whose rows disagree. The streams are not written atomically, so in a busy cluster some job always
     * does. A job that is not on the nodes therefore passes once it has agreed in any snapshot.
     */
    private List<String> contradictions(Drain drain) {
        Map<JobId, String> found = drain.contradictions();
        Set<JobId> lasting =
                inconsistent.computeIfAbsent(drain.cluster().name(), unused -> new HashSet<>(found.keySet()));
        lasting.retainAll(found.keySet());
        Set<JobId> here = found.isEmpty() ? Set.of() : drain.jobsHere();
        return Stream.concat(
                        found.entrySet().stream()
                                .filter(job -> lasting.contains(job.getKey()) || here.contains(job.getKey()))
                                .map(Map.Entry::getValue),
                        drain.unknownJobs())
                .distinct()
                .sorted()
                .toList();
    }
}
