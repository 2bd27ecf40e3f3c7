package dev.muster.view.web;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Snapshot;
import dev.muster.state.cluster.JobId;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The view that a page URL selects. URLs are also typed by hand, so names are accepted for ids, and cluster and
 * namespace are optional.
 */
sealed interface Target {
    Cluster cluster();

    record Whole(Cluster cluster) implements Target {}

    record OneJob(Cluster cluster, JobId job) implements Target {}

    record OneNode(Cluster cluster, KnownNode node) implements Target {}

    /**
     * A name that fits nothing, or several things.
     *
     * @param kind {@code cluster}, {@code job} or {@code node}
     * @param choices the parameters of the addresses that may have been meant
     */
    record Missing(Cluster cluster, String kind, String name, List<Map<String, String>> choices) implements Target {}

    static Target of(Snapshot all, RecentRuns runs, Query query) {
        String name = query.text("cluster");
        List<Cluster> clusters = all.clusters().stream()
                .filter(cluster -> name.isEmpty() || cluster.name().equals(name))
                .toList();
        if (clusters.isEmpty()) {
            return new Missing(
                    all.clusters().get(0),
                    "cluster",
                    name,
                    all.clusters().stream()
                            .map(cluster -> Map.of("cluster", cluster.name()))
                            .toList());
        }
        Cluster worst = Collections.max(clusters, Comparator.comparingLong(PageData::openViolations));
        Snapshot scope = new Snapshot(clusters, all.doubt(), all.staleAfter());
        if (!query.text("job").isEmpty()) {
            return job(scope, worst, runs, query.text("namespace"), query.text("job"));
        }
        return query.text("node").isEmpty() ? new Whole(worst) : node(scope, worst, runs, query.text("node"));
    }

    private static Target job(Snapshot scope, Cluster worst, RecentRuns runs, String namespace, String job) {
        String name = namespace.isEmpty() ? job : namespace + "/" + job;
        Predicate<Match<JobId>> inNamespace =
                match -> namespace.isEmpty() || match.value().namespace().equals(namespace);
        List<Match<JobId>> found =
                Lookup.exactJobs(scope, name).stream().filter(inNamespace).toList();
        if (found.isEmpty()) {
            found = Lookup.formerJobs(scope, runs, name).stream()
                    .filter(inNamespace)
                    .toList();
        }
        if (found.size() == 1) {
            return new OneJob(found.get(0).cluster(), found.get(0).value());
        }
        return new Missing(
                worst,
                "job",
                name,
                found.stream()
                        .map(match -> Map.of(
                                "cluster", match.cluster().name(),
                                "namespace", match.value().namespace(),
                                "job", match.value().job()))
                        .toList());
    }

    private static Target node(Snapshot scope, Cluster worst, RecentRuns runs, String name) {
        List<Match<KnownNode>> found = Lookup.exactNodes(scope).apply(name);
        if (found.isEmpty()) {
            found = Lookup.formerNodes(scope, runs, name);
        }
        if (found.size() == 1) {
            return new OneNode(found.get(0).cluster(), found.get(0).value());
        }
        return new Missing(
                worst,
                "node",
                name,
                found.stream()
                        .map(match -> Map.of("cluster", match.cluster().name(), "node", match.id()))
                        .toList());
    }
}
