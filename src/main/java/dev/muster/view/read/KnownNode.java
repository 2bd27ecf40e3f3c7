package dev.muster.view.read;

import dev.muster.output.row.NodeRow;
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
}
