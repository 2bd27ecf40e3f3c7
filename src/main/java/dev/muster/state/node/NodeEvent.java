package dev.muster.state.node;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.Node;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * News for one node: the {@code node} itself, a {@code sample}, or a task that has {@code arrived} or {@code left}.
 * A task that changes on its node does both.
 *
 * @param lost whether the task has left because it was lost
 */
@RecordBuilder
public record NodeEvent(
        long clock,
        String nodeId,
        @Nullable Node node,
        @Nullable DeviceSample sample,
        @Nullable NodeTask arrived,
        @Nullable NodeTask left,
        boolean lost)
        implements TimedEvent {}
