package dev.muster.state.node;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.Node;
import dev.muster.state.source.NodeName;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An input of {@code by-node}: the {@code node} itself, a {@code sample}, a ready {@code namesake}, or a task that has {@code arrived} or {@code
 * left}. A change of a task sets both, to its new and old value.
 *
 * @param lost whether the task has left because it was lost
 */
@RecordBuilder
public record NodeEvent(
        long clock,
        String nodeId,
        @Nullable Node node,
        @Nullable DeviceSample sample,
        @Nullable NodeName namesake,
        @Nullable NodeTask arrived,
        @Nullable NodeTask left,
        boolean lost)
        implements TimedEvent {}
