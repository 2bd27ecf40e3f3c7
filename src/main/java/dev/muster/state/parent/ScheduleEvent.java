package dev.muster.state.parent;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.source.TrustSpan;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** An input of the schedules stage: whether a {@code parent} has a schedule, or else a span of {@code trust}. */
@RecordBuilder
public record ScheduleEvent(
        long clock,
        @Nullable JobId parent,
        boolean scheduled,
        @Nullable TrustSpan trust) implements TimedEvent {}
