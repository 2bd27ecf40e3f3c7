package dev.muster.log.row;

import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import java.util.List;
import java.util.Map;

/**
 * What a node offers to tasks. It is large and seldom changes, so it is not part of the {@link NodeRow}, which is written
 * again for every task that comes or goes.
 */
public record NodeSpecRow(
        String node,
        Map<String, String> attributes,
        Map<Requirement.Kind, List<String>> capabilities,
        Resources capacity)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(node);
    }
}
