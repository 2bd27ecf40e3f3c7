package dev.muster.scheduler.aurora;

import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import org.jspecify.annotations.Nullable;

/** The states of an Aurora task, by Aurora's names. */
enum AuroraStatus {
    INIT,
    THROTTLED,
    PENDING,
    ASSIGNED,
    STARTING,
    RUNNING,
    PARTITIONED,
    DRAINING,
    PREEMPTING,
    RESTARTING,
    KILLING,
    FINISHED,
    KILLED,
    FAILED,
    LOST;

    TaskState state() {
        return switch (this) {
            case INIT, THROTTLED, PENDING -> TaskState.PENDING;
            case ASSIGNED, STARTING -> TaskState.STARTING;
            case RUNNING -> TaskState.RUNNING;
            case PARTITIONED -> TaskState.UNKNOWN;
            case DRAINING, PREEMPTING, RESTARTING, KILLING -> TaskState.STOPPING;
            case FINISHED -> TaskState.SUCCEEDED;
            case KILLED -> TaskState.KILLED;
            case FAILED -> TaskState.FAILED;
            case LOST -> TaskState.LOST;
        };
    }

    /** Why a task that entered this state with this message is being stopped; null if it is not. */
    @Nullable
    Reason stopReason(String message) {
        return switch (this) {
            case DRAINING -> Reason.MAINTENANCE;
            case PREEMPTING -> Reason.PREEMPTION;
            case RESTARTING -> Reason.RESTART;
            case KILLING -> message.startsWith("Killed for job update") ? Reason.UPDATE : Reason.REQUEST;
            case INIT, THROTTLED, PENDING, ASSIGNED, STARTING, RUNNING, PARTITIONED, FINISHED, KILLED, FAILED, LOST ->
                null;
        };
    }
}
