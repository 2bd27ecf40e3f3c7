package dev.muster.job;

import dev.muster.serial.CompactType;
import dev.muster.state.Node;
import dev.muster.state.NodeDrain;
import dev.muster.state.Stamp;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/** The nodes that drain. Of a node's updates the newest counts, as in {@code by-node}, and not the last to arrive. */
final class DrainingNodes {
    private static final Stamp OLDEST = new Stamp(Long.MIN_VALUE, Instant.EPOCH);

    private final ListState<NodeDrain> stored;
    private final Duration retention;
    private final Map<String, NodeDrain> nodes = new HashMap<>();
    private long clock;

    DrainingNodes(OperatorStateStore store, Duration retention) throws Exception {
        this.retention = retention;
        // The first release stored only the ids of the draining nodes.
        ListState<String> ids = store.getListState(new ListStateDescriptor<>("draining-nodes", Types.STRING));
        ids.get().forEach(id -> nodes.put(id, new NodeDrain(id, OLDEST, true, null)));
        ids.clear();
        stored = store.getListState(new ListStateDescriptor<>("node-drains", CompactType.of(NodeDrain.class)));
        stored.get().forEach(drain -> nodes.put(drain.node(), drain));
    }

    void update(Node node, long now) {
        clock = Math.max(clock, now);
        NodeDrain known = nodes.get(node.id());
        if (known == null || expired(known) || node.stamp().replaces(known.stamp())) {
            Long expires = node.deleted() ? clock + retention.toMillis() : null;
            nodes.put(node.id(), new NodeDrain(node.id(), node.stamp(), node.draining() && !node.deleted(), expires));
        }
    }

    boolean contains(String node) {
        NodeDrain known = nodes.get(node);
        return known != null && known.draining();
    }

    void snapshot() throws Exception {
        nodes.values().removeIf(this::expired);
        stored.update(List.copyOf(nodes.values()));
    }

    private boolean expired(NodeDrain drain) {
        return drain.expires() != null && drain.expires() < clock;
    }
}
