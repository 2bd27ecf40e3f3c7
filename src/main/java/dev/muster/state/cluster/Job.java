package dev.muster.state.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.Stamp;
import dev.muster.state.nomad.JobNote;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a job, as its scheduler last reported it.
 *
 * @param name what people call it, where the id is not that
 * @param status null where the scheduler has no job records: the job then lives and ends with its tasks
 * @param launcher whether it only launches children (a periodic or parameterized job) and runs nothing itself
 * @param release the newest version that changed more than a count; null if the format cannot tell
 * @param groups empty if the scheduler does not tell the wanted counts; they are then inferred from the tasks
 * @param budget the budget of groups that have none of their own
 * @param gateUnlimited whether the disruption gate sets no limit, as Peloton's for a job without an SLA
 * @param minUptimeMillis its own {@code minUptime}, which applies if it is longer than the setting
 * @param pool null for any pool
 * @param updating whether a rolling update is making progress: not paused, and not awaiting promotion
 * @param updatingGroups the groups whose update makes progress although that of the whole job does not
 * @param updatePhase null if {@code updating} says it all; read it through {@link #phase}
 * @param rollout null to infer it from the changes of {@code updateStatus}
 * @param schedule null unless it is periodic
 * @param required whether its own definition says that it must run
 * @param placementFailures why instances that it wants have no node, as far as the scheduler says
 * @param launched of a sysbatch job: when it was launched, on the scale of {@link Node#joined}; null for the earliest
 *     time it was reported
 * @param queued null to infer it from the tasks
 * @param outcome null to infer it from the tasks once the job is dead
 * @param ended when it ended, if that was before this report
 * @param baseline whether the job may be older than the first report of it, so that grace counts from {@code created}
 * @param note what the job's format remembers about it; opaque to everything else
 * @param nomadNote the same for Nomad, as a record
 * @param meta its owner's keys and values; once it is stored, only those that the settings name
 */
@RecordBuilder
public record Job(
        JobId id,
        Stamp stamp,
        boolean deleted,
        @Nullable String name,
        JobType type,
        @Nullable JobStatus status,
        boolean stopped,
        boolean launcher,
        long specVersion,
        @Nullable Long release,
        List<Group> groups,
        @Nullable Budget budget,
        boolean gateUnlimited,
        long minUptimeMillis,
        List<String> datacenters,
        @Nullable String pool,
        List<Constraint> constraints,
        boolean updating,
        List<String> updatingGroups,
        @Nullable UpdateStatus updateStatus,
        @Nullable UpdatePhase updatePhase,
        @Nullable Rollout rollout,
        @Nullable Schedule schedule,
        boolean required,
        List<PlacementFailure> placementFailures,
        @Nullable Long launched,
        @Nullable String parent,
        @Nullable String queue,
        @Nullable Long priority,
        @Nullable Long requestedPriority,
        @Nullable Instant created,
        @Nullable Boolean queued,
        boolean cancelRequested,
        @Nullable Outcome outcome,
        @Nullable Instant ended,
        boolean baseline,
        @Nullable String note,
        @Nullable JobNote nomadNote,
        Map<String, String> meta) {

    /** A builder may leave these unset. */
    public Job {
        placementFailures = requireNonNullElse(placementFailures, List.of());
        updatingGroups = requireNonNullElse(updatingGroups, List.of());
        meta = requireNonNullElse(meta, Map.of());
    }

    /** Starts a service in every datacenter, with no status and no groups. */
    public static JobBuilder of(JobId id, Stamp stamp) {
        return JobBuilder.builder()
                .id(id)
                .stamp(stamp)
                .type(JobType.SERVICE)
                .groups(List.of())
                .datacenters(List.of("*"))
                .constraints(List.of());
    }

    public JobBuilder edit() {
        return JobBuilder.builder(this);
    }

    /** Whether an update has begun and not ended. It may be paused. */
    public boolean updateUnderWay() {
        return updateStatus != null
                ? updateStatus.underWay()
                : phase() == UpdatePhase.ROLLING || phase() == UpdatePhase.WAITING;
    }

    public UpdatePhase phase() {
        return updating ? UpdatePhase.ROLLING : requireNonNullElse(updatePhase, UpdatePhase.NONE);
    }

    public UpdatePhase phase(String groupName) {
        return updatingGroups.contains(groupName) ? UpdatePhase.ROLLING : phase();
    }

    /** Why the scheduler cannot place a group of a service or batch job, if it says. */
    public @Nullable String placementFailure(String groupName) {
        return stopped ? null : PlacementFailure.find(placementFailures, groupName, null);
    }

    public @Nullable Group group(String groupName) {
        for (Group group : groups) {
            if (group.name().equals(groupName)) {
                return group;
            }
        }
        return null;
    }

    /** The budget that a service sets for a group, there or for the whole job; null if it sets none. */
    public @Nullable Budget budgetOf(String name) {
        Group group = group(name);
        return group != null && group.budget() != null ? group.budget() : budget;
    }
}
