package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;

import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeEventBuilder;
import dev.muster.state.source.NodeName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes by name. A rebuilt machine joins under a new id, and {@code by-node} is keyed by id, so this tells a node
 * that is not ready of a ready one with its name. Whether that replaces it is for {@link NodeLoss} to decide.
 */
public final class Namesakes {
    private final Map<String, NodeName> byId = new HashMap<>();
    private final Map<String, Set<String>> idsByName = new HashMap<>();

    public Namesakes(Iterable<NodeName> restored) {
        restored.forEach(this::add);
    }

    public Collection<NodeName> all() {
        return byId.values();
    }

    public @Nullable String name(@Nullable String node) {
        NodeName known = byId.get(node);
        return known == null ? null : known.name();
    }

    /** Takes a node's newest record, and gives the events for {@code by-node} that follow from it. */
    public List<NodeEvent> update(Node node, long now) {
        NodeName before = byId.get(node.id());
        NodeName after = node.deleted() || node.name() == null
                ? null
                : new NodeName(
                        node.id(),
                        node.name(),
                        node.datacenter(),
                        node.status() == NodeStatus.READY,
                        joined(node, before, now));
        if (Objects.equals(before, after)) {
            return List.of();
        }
        if (before != null) {
            remove(before);
        }
        if (after == null) {
            return List.of();
        }
        add(after);
        Stream<NodeName> others = requireNonNull(idsByName.get(after.name())).stream()
                .map(id -> requireNonNull(byId.get(id)))
                .filter(other -> other.ready() != after.ready())
                .filter(other -> other.joined() == null || Objects.equals(other.datacenter(), after.datacenter()));
        if (after.ready()) {
            return others.map(other -> event(other, after, now)).toList();
        }
        return others.max(Comparator.comparing((NodeName other) -> requireNonNull(other.joined()))).stream()
                .map(other -> event(after, other, now))
                .toList();
    }

    /** The scheduler's own time, or else that of the node's first report. */
    private static long joined(Node node, @Nullable NodeName before, long now) {
        if (node.joinedAt() != null) {
            return node.joinedAt().toEpochMilli();
        }
        if (before != null && before.joined() != null) {
            return before.joined();
        }
        return NodeLoss.reported(node, now);
    }

    private static NodeEvent event(NodeName away, NodeName ready, long now) {
        return NodeEventBuilder.builder()
                .clock(now)
                .nodeId(away.node())
                .namesake(ready)
                .build();
    }

    private void add(NodeName entry) {
        byId.put(entry.node(), entry);
        idsByName.computeIfAbsent(entry.name(), unused -> new TreeSet<>()).add(entry.node());
    }

    private void remove(NodeName entry) {
        byId.remove(entry.node());
        Set<String> ids = requireNonNull(idsByName.get(entry.name()));
        ids.remove(entry.node());
        if (ids.isEmpty()) {
            idsByName.remove(entry.name());
        }
    }
}
