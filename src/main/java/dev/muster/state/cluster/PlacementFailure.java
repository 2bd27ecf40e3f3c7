package dev.muster.state.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why the scheduler cannot place a group's instances, in its own words.
 *
 * @param node of a system or sysbatch job: the node that it is about; null for all that lack the group
 */
public record PlacementFailure(String group, @Nullable String node, String message) {
    /** How many a job may have, so that its row stays small. */
    public static final int MAX_PER_JOB = 100;

    /** The message about a group on this node, or else about the group as a whole. */
    public static @Nullable String find(List<PlacementFailure> failures, String group, @Nullable String node) {
        String general = null;
        for (PlacementFailure failure : failures) {
            if (!failure.group.equals(group)) {
                continue;
            }
            if (failure.node == null) {
                general = general == null ? failure.message : general;
            } else if (failure.node.equals(node)) {
                return failure.message;
            }
        }
        return general;
    }
}
