package dev.muster.scheduler.peloton;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Limits;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.UpdateStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stateless job's summary. The enums are in the order of their protobuf numbers. */
final class PelotonJobs {
    private enum JobState {
        INVALID,
        INITIALIZED,
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        KILLED,
        KILLING,
        UNINITIALIZED,
        DELETED
    }

    /** The API declares no name for the last two, but Peloton sends their numbers. */
    private enum WorkflowType {
        INVALID,
        UPDATE,
        RESTART,
        START,
        STOP
    }

    private enum WorkflowState {
        INVALID,
        INITIALIZED,
        ROLLING_FORWARD,
        PAUSED,
        SUCCEEDED,
        ABORTED,
        FAILED,
        ROLLING_BACKWARD,
        ROLLED_BACK
    }

    private PelotonJobs() {}

    /** Peloton has no namespaces, and a pod names its job by this id alone. */
    static JobId id(String uuid) {
        return new JobId("default", uuid);
    }

    static Job job(Proto summary, @Nullable Instant arrival) {
        JobId id = id(summary.get("job_id").wrapped().id());
        Proto status = summary.get("status");
        JobState state = status.get("state").constant(JobState.class, "JOB_STATE_", JobState.RUNNING);
        JobState goal = status.get("desired_state").constant(JobState.class, "JOB_STATE_", JobState.RUNNING);
        int limit = summary.get("sla").get("maximum_unavailable_instances").count(Integer.MAX_VALUE);
        Budget budget = limit == 0 ? null : new Budget(Budget.Kind.COUNT, limit);
        UpdateStatus update = updateStatus(status.get("workflow_status"));
        // Batch jobs are listed but not watched, so their rows would go stale. A deletion also clears their state.
        boolean batch = goal == JobState.SUCCEEDED;
        return Job.of(id, status.get("revision").stamp(arrival))
                .deleted(batch || state == JobState.DELETED)
                .name(summary.get("name").value().nonEmpty())
                .status(status(state))
                .stopped(goal == JobState.KILLED || goal == JobState.DELETED)
                .specVersion(requireNonNullElse(status.get("version").configVersion(), 0L))
                .groups(List.of(new Group(
                        Group.DEFAULT, summary.get("instance_count").count(Limits.GROUP_COUNT), budget, List.of())))
                .gateUnlimited(limit == 0)
                .updating(update != null && update.rolling())
                .updateStatus(update)
                .created(status.get("creation_time").time())
                .baseline(true)
                .build();
    }

    private static JobStatus status(JobState state) {
        return switch (state) {
            case INVALID, UNINITIALIZED, INITIALIZED, PENDING -> JobStatus.PENDING;
            case RUNNING, KILLING -> JobStatus.RUNNING;
            case SUCCEEDED, FAILED, KILLED, DELETED -> JobStatus.DEAD;
        };
    }

    /** Null for a restart, a start and a stop too: to Peloton only an update excuses missing instances. */
    private static @Nullable UpdateStatus updateStatus(Proto workflow) {
        WorkflowType type = workflow.get("type").constant(WorkflowType.class, "WORKFLOW_TYPE_", WorkflowType.INVALID);
        if (type != WorkflowType.UPDATE) {
            return null;
        }
        return switch (workflowState(workflow.get("state"))) {
            case INVALID, INITIALIZED -> null;
            case ROLLING_FORWARD -> UpdateStatus.ROLLING_FORWARD;
            case ROLLING_BACKWARD -> UpdateStatus.ROLLING_BACK;
            case PAUSED ->
                workflowState(workflow.get("prev_state")) == WorkflowState.ROLLING_BACKWARD
                        ? UpdateStatus.ROLL_BACK_PAUSED
                        : UpdateStatus.ROLL_FORWARD_PAUSED;
            case SUCCEEDED -> UpdateStatus.ROLLED_FORWARD;
            case ROLLED_BACK -> UpdateStatus.ROLLED_BACK;
            case ABORTED -> UpdateStatus.ABORTED;
            case FAILED -> UpdateStatus.FAILED;
        };
    }

    private static WorkflowState workflowState(Proto state) {
        return state.constant(WorkflowState.class, "WORKFLOW_STATE_", WorkflowState.INVALID);
    }
}
