package dev.muster.view.drain;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A set of nodes of one cluster that are safe to drain together. */
final class Wave {
    private final DrainRule rule;
    private final Set<String> nodes = new HashSet<>();
    private final Map<ServiceGroup, ServingCounts> shares = new HashMap<>();

    /** For each outside node, the groups that count on its capacity. They are searched again if it joins. */
    private final Map<String, Set<ServiceGroup>> countingOn = new HashMap<>();

    Wave(DrainRule rule) {
        this.rule = rule;
    }

    Set<String> nodes() {
        return Collections.unmodifiableSet(nodes);
    }

    /** Adds a node, on which these groups serve, unless some group would then block. */
    boolean tryToAdd(String node, List<ServiceGroup> groups) {
        // Most refusals are for the budget alone, and need no search.
        for (ServiceGroup group : groups) {
            if (rule.mayBlock(group, shareWith(node, group), Room.Finding.POSSIBLE)) {
                return false;
            }
        }
        Set<ServiceGroup> affected = new HashSet<>(groups);
        affected.addAll(countingOn.getOrDefault(node, Set.of()));
        Map<ServiceGroup, Room.Search> searches = new HashMap<>();
        nodes.add(node);
        for (ServiceGroup group : affected) {
            ServingCounts here = shareWith(node, group);
            Room.Search search = rule.searchIfDecisive(group, here, nodes);
            if (search.finding() != Room.Finding.POSSIBLE && rule.mayBlock(group, here, search.finding())) {
                nodes.remove(node);
                return false;
            }
            searches.put(group, search);
        }
        groups.forEach(group -> shares.put(group, shareWith(node, group)));
        countingOn.remove(node);
        searches.forEach((group, search) -> search.nodes()
                .forEach(host -> countingOn
                        .computeIfAbsent(host, unused -> new HashSet<>())
                        .add(group)));
        return true;
    }

    private ServingCounts shareWith(String node, ServiceGroup group) {
        return shares.getOrDefault(group, ServingCounts.NONE).plus(group.on(node));
    }
}
