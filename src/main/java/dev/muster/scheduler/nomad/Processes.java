package dev.muster.scheduler.nomad;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A summary of an allocation's Nomad tasks. They are called processes here, since Muster's task is the allocation. A
 * main one has no lifecycle hook.
 *
 * @param mainUp whether every main process runs, leaving out those that are paused
 * @param paused whether a schedule has paused every main process
 * @param cutShort whether a main process was killed or never started
 * @param running the processes that run
 * @param restarts by process, leaving out those without any
 * @param restartRequested whether a person or a template, and no failure, caused the latest restart
 * @param failed the process whose failure failed the allocation
 * @param failureReason the one that best explains the allocation's state
 * @param exitCode that of the exit that best explains the allocation's state
 * @param started the earliest among the main processes' latest starts
 * @param allStarted whether every main process has started at some time
 * @param allFirstStarted when that became true; null also if restarts have hidden it
 */
@RecordBuilder
public record Processes(
        boolean mainUp,
        boolean paused,
        boolean cutShort,
        List<String> running,
        Map<String, Integer> restarts,
        boolean restartRequested,
        @Nullable String failed,
        @Nullable FailureReason failureReason,
        @Nullable Integer exitCode,
        boolean oomKilled,
        @Nullable Instant started,
        boolean allStarted,
        @Nullable Instant allFirstStarted,
        @Nullable Instant finished) {

    int totalRestarts() {
        long total = 0;
        for (int count : restarts.values()) {
            total += count;
        }
        return (int) Math.min(total, Integer.MAX_VALUE);
    }

    /**
     * Why one of an allocation's tasks last failed, or what keeps it from starting.
     *
     * @param message names the task
     * @param recovered whether the task runs again
     * @param nextTry when it will be restarted in place
     */
    public record FailureReason(
            String message, boolean recovered, @Nullable Instant nextTry) {}
}
