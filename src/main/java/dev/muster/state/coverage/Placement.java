package dev.muster.state.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.cluster.UpdatePhase;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a system or sysbatch job that decides where it should run.
 *
 * @param launched see {@link Job#launched}; null for a system job, which runs on later nodes too
 */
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
        List<Constraint> constraints,
        UpdatePhase phase,
        List<String> updatingGroups,
        List<PlacementFailure> failures,
        @Nullable Long launched,
        Map<String, String> meta,
        @Nullable String parent) {

    public static Placement of(Job job, @Nullable Long firstReported) {
        Long launched = job.launched() != null ? job.launched() : firstReported;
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
                .phase(job.phase())
                .updatingGroups(job.updatingGroups())
                .failures(job.placementFailures())
                .meta(job.meta())
                .parent(job.parent())
                .launched(job.type() == JobType.SYSBATCH ? launched : null)
                .build();
    }

    public UpdatePhase phase(String groupName) {
        return updatingGroups.contains(groupName) ? UpdatePhase.ROLLING : phase;
    }

    public @Nullable Group group(String groupName) {
        return groups.stream()
                .filter(group -> group.name().equals(groupName))
                .findFirst()
                .orElse(null);
    }
}
