package dev.muster.state.parent;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An input of the schedules stage: whether a {@code parent} has a schedule, or else the status of a {@code source}.
 *
 * @param late whether the source is out of contact or catching up
 * @param keepsTimes whether updates that it reads late get the clock time at which they happened
 */
@RecordBuilder
public record ScheduleEvent(
        long clock,
        @Nullable JobId parent,
        boolean scheduled,
        @Nullable String source,
        boolean late,
        boolean keepsTimes,
        long gaps)
        implements TimedEvent {}
