package dev.muster.model;

import dev.muster.state.NodeStatus;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One node, and the sorted {@code namespace/job} names of what is active on it. */
@RecordBuilder
public record NodeRow(
        String node,
        @Nullable String name,
        @Nullable String datacenter,
        @Nullable String pool,
        NodeStatus status,
        boolean eligible,
        boolean draining,
        int activeTasks,
        List<String> jobs)
        implements Row {
    @Override
    public Topic topic() {
        return Topic.NODE_STATUS;
    }

    @Override
    public List<?> identity() {
        return List.of(node);
    }
}
