package dev.muster.state.coverage;

import dev.muster.state.Due;
import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.Presence;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * News for one system or sysbatch job. Its kind says which other fields are set.
 *
 * @param lastRemoval the last {@code seq} of the rows that another stage has given up to this one
 */
@RecordBuilder
public record SystemJobEvent(
        long clock,
        JobId job,
        Kind kind,
        @Nullable Placement placement,
        @Nullable List<Site> sites,
        @Nullable String nodeId,
        @Nullable Presence presence,
        @Nullable Inheritance inheritance,
        long lastRemoval)
        implements TimedEvent {

    /** What has happened. */
    public enum Kind {
        /** The job has this {@code presence} on {@code nodeId}. */
        PRESENCE,
        /** It has this {@code placement}, or with null is no system job any more. If it needs other things of a node than before, all {@code sites} come with it. */
        PLACEMENT,
        /** The node of one of its {@code sites} has changed. */
        NODE,
        /** It takes over an {@code inheritance}, with all its {@code sites}. */
        INHERITANCE,
        /** What it has inherited is to be judged under the present rules. */
        REFRESH
    }

    /**
     * What the first release stored of the job, under the one key that it had for all such jobs. All of it is by node.
     *
     * @param job null if it had ceased to be a system job
     */
    public record Inheritance(
            @Nullable CoveredJob job,
            Map<String, Presence> presences,
            Map<String, CoverageCell> cells,
            List<Due> deadlines) {}
}
