package dev.muster.state;

import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a system or sysbatch job that decides where it should run. */
@RecordBuilder
public record Placement(
        JobId id,
        JobType type,
        JobStatus status,
        boolean stopped,
        boolean launcher,
        long specVersion,
        List<Group> groups,
        List<String> datacenters,
        @Nullable String pool,
        List<Constraint> constraints) {

    public static Placement of(Job job) {
        return PlacementBuilder.builder()
                .id(job.id())
                .type(job.type())
                .status(requireNonNullElse(job.status(), JobStatus.RUNNING))
                .stopped(job.stopped())
                .launcher(job.launcher())
                .specVersion(job.specVersion())
                .groups(job.groups())
                .datacenters(job.datacenters())
                .pool(job.pool())
                .constraints(job.constraints())
                .build();
    }
}
