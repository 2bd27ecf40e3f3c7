package dev.muster.job;

import dev.muster.rules.node.Namesakes;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.source.NodeDrain;
import dev.muster.state.source.NodeName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.jspecify.annotations.Nullable;

/** The nodes' names and drain flags. Every subtask of {@link Intake} has a copy; the first checkpoints it. */
final class NodeDirectory {

    private final ListState<NodeDrain> storedDrains;
    private final ListState<NodeName> storedNames;
    private final boolean stores;
    private final Duration retention;
    private final Map<String, NodeDrain> drains = new HashMap<>();
    private final Namesakes names;
    private long clock;

    NodeDirectory(
            OperatorStateStore store, RuntimeContext runtime, Duration retention, StateFallback<NodeDrain> fallback)
            throws Exception {
        // The fallback checks which state names were restored, so call it before registering any.
        fallback.find(store, runtime).forEach(drain -> drains.put(drain.node(), drain));
        this.retention = retention;
        this.stores = runtime.getTaskInfo().getIndexOfThisSubtask() == 0;
        storedDrains =
                store.getUnionListState(new ListStateDescriptor<>("node-drains", CompactType.of(NodeDrain.class)));
        storedDrains.get().forEach(drain -> drains.put(drain.node(), drain));
        storedNames = store.getUnionListState(new ListStateDescriptor<>("node-names", CompactType.of(NodeName.class)));
        names = new Namesakes(storedNames.get());
    }

    /** The part of a node that {@link #update} reads. */
    static Node summary(Node node) {
        return Node.of(node.id(), node.stamp())
                .deleted(node.deleted())
                .name(node.name())
                .datacenter(node.datacenter())
                .status(node.status())
                .joinedAt(node.joinedAt())
                .draining(node.draining())
                .build();
    }

    /**
     * Keeps a node's newest update, as {@code by-node} does, and not the last to arrive.
     *
     * @return see {@link Namesakes#update}
     */
    List<NodeEvent> update(Node node, long now) {
        clock = Math.max(clock, now);
        NodeDrain known = drains.get(node.id());
        if (known != null && !expired(known) && !node.stamp().replaces(known.stamp())) {
            return List.of();
        }
        Long expires = node.deleted() ? clock + retention.toMillis() : null;
        drains.put(node.id(), new NodeDrain(node.id(), node.stamp(), node.draining() && !node.deleted(), expires));
        return names.update(node, now);
    }

    @Nullable
    String name(@Nullable String node) {
        return names.name(node);
    }

    boolean drains(String node) {
        NodeDrain known = drains.get(node);
        return known != null && known.draining();
    }

    void snapshot() throws Exception {
        drains.values().removeIf(this::expired);
        storedDrains.clear();
        storedNames.clear();
        if (stores) {
            storedDrains.addAll(List.copyOf(drains.values()));
            storedNames.addAll(List.copyOf(names.all()));
        }
    }

    private boolean expired(NodeDrain drain) {
        return drain.expires() != null && drain.expires() < clock;
    }
}
