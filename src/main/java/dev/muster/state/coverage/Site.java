package dev.muster.state.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.node.NodeStanding;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of matching a node against one system or sysbatch job. Each job stores one per node, so it omits the
 * node's attributes.
 *
 * @param gone whether the node is deleted or outside the job's datacenters
 * @param unmet the job's first constraint that the node does not meet, for people
 * @param unmetConstraints the same for each group that has one
 * @param unmetRequirements by group, the first requirement that the node does not meet
 */
@RecordBuilder
public record Site(
        String node,
        @Nullable String nodeName,
        boolean gone,
        NodeStatus status,
        boolean eligible,
        boolean draining,
        boolean retiring,
        NodeStanding standing,
        @Nullable Long joined,
        boolean inPool,
        @Nullable String unmet,
        Map<String, String> unmetConstraints,
        Map<String, Requirement> unmetRequirements) {

    public Site {
        standing = requireNonNullElse(standing, NodeStanding.NONE);
    }
}
