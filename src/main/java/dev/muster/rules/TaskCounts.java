package dev.muster.rules;

import dev.muster.state.cluster.TaskState;
import dev.muster.state.cluster.UpdateStatus;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Aurora's job stats: every task adds one to one of four counts. */
public record TaskCounts(int pending, int active, int finished, int failed) {

    public static TaskCounts of(Map<TaskState, Integer> states) {
        int pending = 0;
        int active = 0;
        int finished = 0;
        int failed = 0;
        for (Map.Entry<TaskState, Integer> state : states.entrySet()) {
            switch (state.getKey()) {
                case PENDING -> pending += state.getValue();
                case STARTING, RUNNING, STOPPING, UNKNOWN -> active += state.getValue();
                case SUCCEEDED, KILLED -> finished += state.getValue();
                case FAILED, LOST -> failed += state.getValue();
            }
        }
        return new TaskCounts(pending, active, finished, failed);
    }

    /** Whether an update is stalled for want of a heartbeat. */
    public static boolean awaitingPulse(@Nullable UpdateStatus status) {
        return status == UpdateStatus.ROLL_FORWARD_AWAITING_PULSE || status == UpdateStatus.ROLL_BACK_AWAITING_PULSE;
    }
}
