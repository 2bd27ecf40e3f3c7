package dev.muster.log.row;

import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a service's tasks need of a node.
 *
 * @param pool null for any pool
 * @param constraints those of the whole job
 */
public record Needs(
        List<String> datacenters, @Nullable String pool, List<Constraint> constraints, Map<String, OfGroup> groups) {
    /** What each instance of one group needs beyond that. */
    public record OfGroup(List<Constraint> constraints, List<Requirement> requires, Resources resources) {}
}
