package dev.muster.log.row;

import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node, and the sorted {@code namespace/job} names of what is active on it.
 *
 * @param retiring true if it is meant never to come back; otherwise null
 * @param replacedBy the id of the rebuilt node that has taken its name while it is down
 * @param unhealthyDrivers of a ready node: its drivers that are unhealthy or gone; null if there are none
 * @param allocated what the active tasks hold, leaving out those that were told to stop; null if none reports any
 */
@RecordBuilder
public record NodeRow(
        String node,
        @Nullable String name,
        @Nullable String datacenter,
        @Nullable String pool,
        NodeStatus status,
        boolean eligible,
        boolean draining,
        @Nullable Boolean retiring,
        @Nullable String replacedBy,
        @Nullable List<String> unhealthyDrivers,
        int activeTasks,
        List<String> jobs,
        @Nullable Resources allocated)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(node);
    }
}
