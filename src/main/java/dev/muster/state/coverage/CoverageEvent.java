package dev.muster.state.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeStanding;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An input of {@code coverage}. It is one of: a {@code node} with its {@code standing}; a change of the {@code
 * references} to node attributes; a {@code job} with its {@code placement}; or a {@code job} alone, which is no system
 * job any more.
 *
 * @param references by attribute name, 1 if a job's constraints have begun to name it, and -1 if they have ceased to
 * @param lastRemoval the highest {@code seq} that the sender has given to the rows that it hands on: a job's in {@code
 *     client-status}, or a node's in {@code node-specs}
 */
@RecordBuilder
public record CoverageEvent(
        long clock,
        @Nullable Node node,
        @Nullable NodeStanding standing,
        Map<String, Integer> references,
        @Nullable JobId job,
        @Nullable Placement placement,
        long lastRemoval)
        implements TimedEvent {

    public CoverageEvent {
        references = requireNonNullElse(references, Map.of());
    }

    public static CoverageEvent ofJob(long clock, JobId job, @Nullable Placement placement, long lastRemoval) {
        return new CoverageEvent(clock, null, null, Map.of(), job, placement, lastRemoval);
    }
}
