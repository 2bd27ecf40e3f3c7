package dev.muster.state.cluster;

import dev.muster.state.Stamp;
import dev.muster.state.nomad.TaskNote;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of one run of one instance, as its scheduler last reported it.
 *
 * @param listedNodeName the name in its node's own record when it arrived. That depends on the order of updates, so it
 *     is for summaries and not for rows
 * @param previous the id of the task that it replaces
 * @param specVersion null for the job's current version
 * @param stopWanted whether the scheduler wants this run to stop
 * @param retired whether the instance is no longer wanted although the group's count still includes it, or its work is
 *     done
 * @param paused whether its schedule has paused it, so that it is not wanted meanwhile
 * @param standby whether it gets no live traffic, like a canary that has tags of its own until it is promoted
 * @param notStarted whether none of its main processes has ever started, although a helper process may run
 * @param health its scheduler's verdict; the rules read {@link #fitness}
 * @param checks null if it has no service checks
 * @param processRestarts how {@code restarts} divides among its processes; null if the scheduler does not say
 * @param failedProcess the process whose failure ended it, if that is known
 * @param message why it does not serve or why it ended, in its scheduler's words, cut to one short line
 * @param nextTry when the scheduler will restart or replace it, if it waits to
 * @param abandoned whether it has ended and the scheduler will not try again, although nobody asked it to stop
 * @param killTimeoutMillis how long it may take to end once it is told to stop; 0 if unknown
 * @param created null for the earliest time it was reported
 * @param started null for the earliest time it was reported running
 * @param ended null for the earliest time it was reported ended
 * @param devices the qualified ids of the devices it holds
 * @param resources what it holds on its node; null if that is not reported
 * @param changed when its state or its restarts last changed, if the report of that may have come much later
 * @param millisToServe from its creation to its first serving, if a snapshot says so
 * @param baseline whether it comes from a snapshot, so that a failure in its first report is not counted as a new crash
 * @param note what the task's format remembers about it; opaque to everything else
 * @param nomadNote the same for Nomad, as a record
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
        @Nullable String listedNodeName,
        @Nullable String previous,
        @Nullable Long specVersion,
        TaskState state,
        boolean stopWanted,
        boolean retired,
        boolean paused,
        boolean standby,
        boolean notStarted,
        Health health,
        @Nullable Checks checks,
        @Nullable Reason reason,
        int restarts,
        @Nullable Map<String, Integer> processRestarts,
        @Nullable String failedProcess,
        @Nullable String message,
        @Nullable Instant nextTry,
        boolean abandoned,
        long killTimeoutMillis,
        @Nullable Integer exitCode,
        boolean oomKilled,
        @Nullable Instant created,
        @Nullable Instant started,
        @Nullable Instant ended,
        @Nullable Instant changed,
        @Nullable Long millisToServe,
        boolean returned,
        boolean attempted,
        List<String> devices,
        @Nullable Resources resources,
        boolean baseline,
        @Nullable String note,
        @Nullable TaskNote nomadNote) {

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

    /** Its health, with the results of its checks. */
    public Health fitness() {
        return checks == null ? health : checks.over(health);
    }

    /** The check that keeps it from serving although it runs and is meant to. */
    public @Nullable Check blockingCheck() {
        return checks != null && state == TaskState.RUNNING && !stopWanted && !paused ? checks.blocking() : null;
    }
}
