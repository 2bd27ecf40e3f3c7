package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.TaskNote;
import dev.muster.state.nomad.TaskNoteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps who or what asked for a restart in the task's message until it serves again. Nomad keeps only ten events of a
 * task, so the trigger is remembered in the task's note.
 */
final class RestartTriggers {
    private RestartTriggers() {}

    /** Names the sender of a "Restart Signaled" event. Null for {@code check_restart}, which follows a failure. */
    static @Nullable String read(Fields event) {
        String reason = event.get("RestartReason").prose();
        String text = reason.isEmpty() ? event.get("DisplayMessage").prose() : reason;
        if (reason.startsWith("healthcheck:")) {
            return null;
        }
        if (text.startsWith("Template")) {
            return "a template";
        }
        if (text.startsWith("Vault")) {
            return "Vault";
        }
        if (text.startsWith("Identity")) {
            return "a new workload identity";
        }
        return text.startsWith("User") ? "a person" : "a request";
    }

    /** An old signal stays among the events, so it counts only while its restart is under way or is news. */
    static @Nullable String next(Allocation allocation, @Nullable Task before) {
        if (allocation.stopWanted() && allocation.state() != TaskState.FAILED) {
            return null;
        }
        Processes processes = allocation.processes();
        boolean fresh = processes.restarting() || (before != null && processes.totalRestarts() > before.restarts());
        return fresh && processes.restartTrigger() != null
                ? processes.restartTrigger()
                : TaskNote.of(before).trigger();
    }

    static @Nullable String explain(@Nullable String trigger, @Nullable String message) {
        return trigger == null
                ? message
                : SchedulerText.cut("restarted by " + trigger + (message == null ? "" : "; " + message));
    }

    /** Takes a task with its check results, since those decide when it serves. */
    static Task dropIfServing(Task task) {
        TaskNote note = TaskNote.of(task);
        if (note.trigger() == null
                || task.state() != TaskState.RUNNING
                || (task.fitness() != Health.HEALTHY && task.fitness() != Health.UNCHECKED)) {
            return task;
        }
        return task.edit()
                .message(null)
                .nomadNote(TaskNoteBuilder.builder(note).trigger(null).build())
                .build();
    }
}
