package dev.muster.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** News for one node. Exactly one of the last four fields is set. */
@RecordBuilder
public record NodeEvent(
        long clock,
        String nodeId,
        @Nullable Node node,
        @Nullable DeviceSample sample,
        @Nullable NodeTask arrived,
        @Nullable NodeTask left)
        implements TimedEvent {}
