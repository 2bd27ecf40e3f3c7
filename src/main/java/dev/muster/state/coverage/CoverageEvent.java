package dev.muster.state.coverage;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An input of {@code coverage}. It is one of: a {@code node}; a {@code job} with its {@code placement}; or a {@code
 * job} alone, which is no system job any more.
 *
 * @param lastRemoval with a placement: the highest {@code seq} of the job's {@code client-status} removals in {@code
 *     by-job}
 */
@RecordBuilder
public record CoverageEvent(
        long clock,
        @Nullable Node node,
        @Nullable JobId job,
        @Nullable Placement placement,

        long lastRemoval) implements TimedEvent {
    public static CoverageEvent ofNode(long clock, Node node) {
        return new CoverageEvent(clock, node, null, null, 0);
    }

    public static CoverageEvent ofJob(long clock, JobId job, @Nullable Placement placement, long lastRemoval) {
        return new CoverageEvent(clock, null, job, placement, lastRemoval);
    }
}
