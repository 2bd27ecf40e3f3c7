package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The setting {@code minUptime}: for the gate and drains, a task counts only once it has served that long. */
final class Uptime {
    private Uptime() {}

    static long minimumMillis(JobState jobState, String group) {
        Duration setting = jobState.settings(Rule.AVAILABILITY, group).minUptime();
        return Math.max(setting.toMillis(), jobState.job().minUptimeMillis());
    }

    /**
     * The clock time at which a serving task reaches {@code minUptime}; 0 if it does not serve or there is no minimum.
     */
    static long warmsUpUntil(JobState jobState, Task task) {
        if (jobState.job().type() != JobType.SERVICE || !InstanceAvailability.serving(task)) {
            return 0;
        }
        long minimum = minimumMillis(jobState, task.group());
        return minimum == 0 ? 0 : since(jobState.task(task.id())).toEpochMilli() + minimum;
    }

    /** Since when a task serves, after a report that is its newest; null if it does not. */
    static @Nullable Instant afterNewest(@Nullable TaskRecord known, Task report, long now) {
        if (!InstanceAvailability.serving(report)) {
            return null;
        }
        if (known == null) {
            return requireNonNullElse(report.started(), report.stamp().time());
        }
        return !known.gone() && sameStretch(known.task(), report) ? since(known) : changedAt(known.task(), report, now);
    }

    /** The time of a task's change: its stamp, or now if the stamp is unchanged, as it is for check results. */
    static Instant changedAt(Task before, Task after, long now) {
        return before.stamp().equals(after.stamp())
                ? Instant.ofEpochMilli(now)
                : after.stamp().time();
    }

    /** Since when a task serves, after a late report. An interruption in it resets that to the newest report. */
    static @Nullable Instant afterOutdated(TaskRecord known, Task report) {
        if (!InstanceAvailability.serving(known.task())) {
            return null;
        }
        boolean interrupted =
                !sameStretch(report, known.task()) && report.stamp().time().isAfter(since(known));
        return interrupted ? known.task().stamp().time() : since(known);
    }

    /** Whether the task served throughout. A restart between two reports shows only in the restart count. */
    private static boolean sameStretch(Task earlier, Task serving) {
        return InstanceAvailability.serving(earlier) && earlier.restarts() >= serving.restarts();
    }

    private static Instant since(TaskRecord serving) {
        return requireNonNull(serving.servingSince());
    }
}
