package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNull;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.SchedulerText;
import dev.muster.scheduler.nomad.Processes.FailureReason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Scans the events of one of an allocation's tasks for the cause of its failure. That is seldom the last event: "Not
 * Restarting" and "Alloc Unhealthy" come after the failure that caused them.
 */
final class FailureReasonReader {
    /** The fields of an event that only this class reads. */
    static final Projection PROJECTION =
            Projection.of("DisplayMessage", "Message", "FailsTask", "Signal", "StartDelay");

    private @Nullable String failure;

    /** Whether that failure ended a run, and so still explains a task that is back but not yet healthy. */
    private boolean crashed;

    private boolean cleanExit;

    /** What the task waits for before it can start. */
    private @Nullable String awaited;

    private @Nullable Instant nextTry;
    private boolean up;

    /** Whether Nomad has told it to stop, so that its exit is not a failure. */
    private boolean stopRequested;

    void add(String type, Fields event) {
        switch (type) {
            case "started" -> {
                failure = crashed ? failure : null;
                awaited = null;
                nextTry = null;
                up = true;
                stopRequested = false;
            }
            case "terminated" -> {
                if (!stopRequested) {
                    fail(exit(event), true);
                    cleanExit = event.get("ExitCode").whole(0) == 0;
                }
                awaited = null;
                up = false;
            }
            case "driver failure",
                    "setup failure",
                    "failed validation",
                    "failed artifact download",
                    "failed restoring task",
                    "task hook failed",
                    "disk resources exceeded",
                    "plugin became unhealthy" -> fail(text(event), false);
            case "killing" -> stop(event, event.get("FailsTask").bool(false));
            case "restart signaled" ->
                stop(event, event.get("RestartReason").prose().startsWith("healthcheck:"));
            case "restarting" -> {
                Instant time = event.get("Time").nanos();
                nextTry = time == null
                        ? null
                        : time.plusNanos(event.get("StartDelay").whole(0));
            }
            case "template", "driver", "downloading artifacts" -> awaited = up ? null : text(event);
            case "alloc unhealthy" -> awaited = awaited == null && up ? text(event) : awaited;
            default -> {}
        }
    }

    private void stop(Fields event, boolean forFailure) {
        if (forFailure) {
            fail(text(event), true);
        } else if (up) {
            failure = null;
            awaited = null;
        }
        nextTry = null;
        stopRequested = true;
    }

    private void fail(String text, boolean endsRun) {
        failure = text;
        crashed = endsRun;
        cleanExit = false;
        nextTry = null;
    }

    private static String text(Fields event) {
        String text = event.get("DisplayMessage").prose();
        return text.isBlank() ? event.get("Type").prose() : text;
    }

    private static String exit(Fields event) {
        long signal = event.get("Signal").whole(0);
        String detail = event.get("Message").prose();
        // Windows reports exit codes as unsigned 32-bit numbers.
        return "exit code " + (int) event.get("ExitCode").whole(0)
                + (signal == 0 ? "" : ", signal " + signal)
                + (detail.isBlank() ? "" : ", " + detail);
    }

    /**
     * The reason that remains after all of the task's events, if any.
     *
     * @param failed whether Nomad has marked the task as failed and will not restart it
     */
    @Nullable
    FailureReason result(String name, Fields state, boolean failed) {
        String text = failure != null ? failure : awaited;
        if (text == null) {
            return null;
        }
        boolean dead = state.is("dead");
        if (dead && cleanExit && !failed) {
            return null;
        }
        return new FailureReason(
                requireNonNull(SchedulerText.message("task " + name + ": " + text)),
                state.is("running"),
                state.is("pending") ? nextTry : null);
    }
}
