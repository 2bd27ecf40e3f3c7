package dev.muster.scheduler.aurora;

import dev.muster.input.Fields;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one webhook body says: a task, and the job's configuration as that task has it.
 *
 * @param minUptimeMillis how long a task must have run before the policy counts it
 * @param rescheduled whether the task took over an earlier one's configuration, which an update may since have replaced
 */
record AuroraBody(Task task, JobType type, @Nullable Budget budget, long minUptimeMillis, boolean rescheduled) {
    private static final int MAX_NANOS = 999_999;

    private record Event(
            Instant time,
            AuroraStatus status,
            @Nullable Reason stopReason,
            @Nullable String message) {
        static Event read(Fields event) {
            // The event history only supplies times and stop reasons, so an unknown status is read as INIT, which has
            // neither.
            AuroraStatus status = event.get("status").oneOf(AuroraStatus.class, AuroraStatus.INIT);
            return new Event(
                    event.get("timestamp").time(),
                    status,
                    status.stopReason(event.get("message").prose()),
                    event.get("message").message());
        }
    }

    /** Ignores {@code oldState}: the history has it too, and Peloton's bridge fills it with the new state. */
    static AuroraBody read(Fields line) {
        Fields scheduled = line.get("task");
        Fields config = scheduled.get("assignedTask").get("task");
        return new AuroraBody(
                task(scheduled, jobId(config.get("job"))),
                config.get("isService").bool(false) ? JobType.SERVICE : JobType.BATCH,
                budget(config.get("slaPolicy")),
                minUptimeMillis(config.get("slaPolicy").get("value").get("durationSecs")),
                scheduled.get("ancestorId").nonEmpty() != null);
    }

    private static JobId jobId(Fields key) {
        return new JobId(
                key.get("role").id(),
                key.get("environment").id() + "/" + key.get("name").id());
    }

    private static Task task(Fields scheduled, JobId job) {
        List<Event> events = scheduled.get("taskEvents").list(Event::read);
        if (events.isEmpty()) {
            throw scheduled.get("taskEvents").mustBe("a list of at least one event");
        }
        Instant time = events.get(events.size() - 1).time();
        // Ties in time are broken by the length of the event history, stored in the unused sub-millisecond digits.
        Stamp stamp = new Stamp(0, time.plusNanos(Math.min(events.size(), MAX_NANOS)));
        TaskState state = scheduled.get("status").oneOf(AuroraStatus.class).state();
        Instant started = null;
        Reason stopReason = null;
        String stopMessage = null;
        for (Event event : events) {
            if (started == null && event.status() == AuroraStatus.RUNNING) {
                started = event.time();
            }
            if (event.stopReason() != null) {
                stopReason = event.stopReason();
                stopMessage = event.message();
            }
        }
        // Prefer the message of the stop request to the executor's final one, which does not give the cause.
        String message = stopMessage != null
                ? stopMessage
                : events.get(events.size() - 1).message();
        Fields assigned = scheduled.get("assignedTask");
        // An agent's id changes when it registers anew, and maintenance is by host.
        String host = assigned.get("slaveHost").nonEmpty();
        return Task.of(job, assigned.get("taskId").id(), stamp, state)
                .instance(assigned.get("instanceId").count())
                .node(host != null ? host : assigned.get("slaveId").nonEmpty())
                .nodeName(host)
                .previous(scheduled.get("ancestorId").nonEmpty())
                .stopWanted(stopReason != null)
                .reason(stopReason)
                .message(state == TaskState.RUNNING ? null : message)
                .created(events.get(0).time())
                .started(started)
                .ended(state.ended() ? time : null)
                .build();
    }

    /** Null without a policy, and for a coordinator policy, which an external service evaluates. */
    private static @Nullable Budget budget(Fields policy) {
        Fields value = policy.get("value");
        return switch (policy.get("setField").word()) {
            case "count_sla_policy" ->
                new Budget(Budget.Kind.KEEP_COUNT, value.get("count").count());
            case "percentage_sla_policy" -> new Budget(Budget.Kind.KEEP_PERCENT, percentage(value.get("percentage")));
            default -> null;
        };
    }

    private static long minUptimeMillis(Fields seconds) {
        return 1000 * Math.max(0, Math.min(seconds.whole(0), Integer.MAX_VALUE));
    }

    private static double percentage(Fields percentage) {
        if (percentage.real() < 0 || percentage.real() > 100) {
            throw percentage.mustBe("between 0 and 100");
        }
        return percentage.real();
    }
}
