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
 * @param killed whether Nomad killed a main process
 * @param cutShort whether a main process was killed, never started, or vanished while its node was away
 * @param exitedWell whether every main process was seen to exit with 0, or ended with its leader
 * @param running the processes that run
 * @param restarts by process, leaving out those without any
 * @param restartTrigger who or what asked for the latest restart; null if a failure caused it, or there was none
 * @param restarting whether the process of the latest restart has yet to start again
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
        boolean killed,
        boolean cutShort,
        boolean exitedWell,
        List<String> running,
        Map<String, Integer> restarts,
        @Nullable String restartTrigger,
        boolean restarting,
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
