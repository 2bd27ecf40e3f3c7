package dev.muster.log.read;

import dev.muster.log.row.NodeRow;
import dev.muster.state.cluster.NodeStatus;
import org.jspecify.annotations.Nullable;

/**
 * A node that some row mentions.
 *
 * @param name its id if it has no name
 * @param row null if its scheduler reports no nodes
 */
public record KnownNode(String id, String name, @Nullable NodeRow row) {
    public boolean draining() {
        return row != null && row.draining();
    }

    /** Whether its tasks cannot be relied on to stay. Those of a dead node serve on paper until they are reported lost. */
    public boolean leaving() {
        return row != null
                && (row.draining() || row.status() == NodeStatus.DOWN || row.status() == NodeStatus.DISCONNECTED);
    }

    public boolean retiring() {
        return row != null && Boolean.TRUE.equals(row.retiring());
    }

    /** Whether it is down, and a rebuilt node has taken its name. */
    public boolean replaced() {
        return row != null && row.replacedBy() != null;
    }
}
