package dev.muster.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of one run of one instance, as its scheduler last reported it.
 *
 * @param specVersion null for the job's current version
 * @param stopWanted whether the scheduler wants this run to stop
 * @param retired whether the instance is no longer wanted although the group's count still includes it
 * @param paused whether its schedule has paused it, so that it is not wanted meanwhile
 * @param standby whether it gets no live traffic, like a canary that has tags of its own until it is promoted
 * @param notStarted whether none of its main processes has ever started, although a helper process may run
 * @param processRestarts how {@code restarts} divides among its processes; null if the scheduler does not say
 * @param failedProcess the process whose failure ended it, if that is known
 * @param created null for the earliest time it was reported
 * @param started null for the earliest time it was reported running
 * @param ended null for the earliest time it was reported ended
 * @param devices the qualified ids of the devices it holds
 * @param baseline whether it comes from a snapshot, so that at first sight its failure is history, not news
 * @param note what the task's format remembers about it; opaque to everything else
 */
@RecordBuilder
public record Task(
        JobId job,
        String id,
        Stamp stamp,
        boolean deleted,
        String group,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable Long specVersion,
        TaskState state,
        boolean stopWanted,
        boolean retired,
        boolean paused,
        boolean standby,
        boolean notStarted,
        Health health,
        @Nullable Reason reason,
        int restarts,
        @Nullable Map<String, Integer> processRestarts,
        @Nullable String failedProcess,
        @Nullable Integer exitCode,
        boolean oomKilled,
        @Nullable Instant created,
        @Nullable Instant started,
        @Nullable Instant ended,
        boolean returned,
        boolean attempted,
        List<String> devices,
        boolean baseline,
        @Nullable String note) {

    /** Starts an unchecked task of the default group. */
    public static TaskBuilder of(JobId job, String id, Stamp stamp, TaskState state) {
        return TaskBuilder.builder()
                .job(job)
                .id(id)
                .stamp(stamp)
                .state(state)
                .group(Group.DEFAULT)
                .health(Health.UNCHECKED)
                .devices(List.of());
    }

    public TaskBuilder edit() {
        return TaskBuilder.builder(this);
    }

    public boolean stoppedOnPurpose() {
        return state == TaskState.STOPPING || state == TaskState.KILLED || (state.active() && stopWanted);
    }
}
