package dev.muster.view.drain;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.NodeRow;
import dev.muster.rules.ClientStatusRule;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a drain is about.
 *
 * @param names ids or names; none for every node of the pool and datacenter
 * @param pool null for any
 * @param datacenter null for any
 */
public record NodeSelection(
        List<String> names, @Nullable String pool, @Nullable String datacenter) {

    /** One drain for each cluster that holds any of the nodes. What cannot be found goes to {@code reasons}. */
    List<Drain> drains(Snapshot snapshot, Map<String, Set<String>> claimed, List<String> reasons) {
        Function<String, List<Match<KnownNode>>> lookup = Lookup.exactNodes(snapshot);
        Map<String, Drain> drains = new TreeMap<>();
        for (String name : names.isEmpty() ? admittedIds(snapshot) : names) {
            List<Match<KnownNode>> matches = lookup.apply(name);
            if (matches.size() != 1) {
                reasons.add(Lookup.complaint("node", name, matches));
            } else if (admits(matches.get(0).value())) {
                Cluster cluster = matches.get(0).cluster();
                drains.computeIfAbsent(
                                cluster.name(),
                                key -> new Drain(cluster, new TreeSet<>(), claimed.getOrDefault(key, Set.of())))
                        .nodes()
                        .add(matches.get(0).id());
            }
        }
        if (drains.isEmpty() && reasons.isEmpty()) {
            reasons.add((names.isEmpty() ? "no known node is" : "none of these nodes is")
                    + (pool == null ? "" : " in pool \"" + pool + "\"")
                    + (datacenter == null ? "" : " in datacenter \"" + datacenter + "\""));
        }
        return List.copyOf(drains.values());
    }

    private List<String> admittedIds(Snapshot snapshot) {
        return snapshot.clusters().stream()
                .flatMap(cluster -> cluster.rows().nodes().values().stream())
                .filter(node -> admits(node) && !node.replaced())
                .map(KnownNode::id)
                .distinct()
                .sorted()
                .toList();
    }

    private boolean admits(KnownNode node) {
        NodeRow row = node.row();
        return row == null
                ? pool == null && datacenter == null
                : ClientStatusRule.inPool(pool, row.pool())
                        && (datacenter == null || datacenter.equals(row.datacenter()));
    }
}
