package dev.muster.state.coverage;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.Presence;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input of {@code by-system-job}. Its kind says which other fields are set.
 *
 * @param lastRemoval the highest {@code seq} of the rows' previous owner, above which this stage continues
 */
@RecordBuilder
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
public record SystemJobEvent(
        long clock,
        JobId job,
        Kind kind,
        @Nullable Placement placement,
        @Nullable List<Site> sites,
        @Nullable String nodeId,
        @Nullable Presence presence,
        byte @Nullable [] migrated,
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
        /** A restore moves state here from another stage. Only the migration can read {@code migrated}. */
        MIGRATED
    }
}
