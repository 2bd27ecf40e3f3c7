package dev.muster.simulation;

import static dev.muster.simulation.NomadFeed.nanos;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.simulation.Task.Phase;
import dev.muster.simulation.Task.Step;
import java.util.List;

/** Writes a task as Nomad's allocation. */
final class NomadAllocations {
    private static final String MAIN = "main";
    private static final int EVENTS_KEPT = 10;

    private NomadAllocations() {}

    static List<String> processes(JobSpec job) {
        return job.twoProcesses() ? List.of(MAIN, "second") : List.of(MAIN);
    }

    static ObjectNode of(Task task, int now) {
        String job = task.job.spec.name();
        ObjectNode json = NomadFeed.object()
                .put("Namespace", "default")
                .put("ID", task.id)
                .put("JobID", job)
                .put("TaskGroup", JobSpec.GROUP)
                .put("Name", job + "." + JobSpec.GROUP + "[" + task.slot.number + "]")
                .put("NodeID", task.node.name)
                .put("NodeName", task.node.name)
                .put("EvalID", job + "-evaluation-" + task.version)
                .put("DeploymentID", task.deployment == null ? "" : NomadFeed.id(task.deployment))
                .put("PreviousAllocation", task.previous == null ? "" : task.previous.id)
                .put("DesiredStatus", task.stop == null ? "run" : "stop")
                .put("DesiredDescription", description(task))
                .put("CreateTime", nanos(task.created))
                .put("ModifyTime", nanos(now));
        json.putObject("DesiredTransition").put("Migrate", task.migrating);
        json.putObject("DeploymentStatus").put("Healthy", task.healthy).put("Canary", task.canary);
        ObjectNode states = json.putObject("TaskStates");
        for (String process : processes(task.job.spec)) {
            states.set(process, state(task, process.equals(MAIN)));
        }
        boolean anyRuns = states.findValuesAsText("State").contains("running");
        return json.put(
                "ClientStatus",
                switch (task.phase) {
                    case STARTING, RUNNING, RESTARTING, HALF_DEAD, PAUSED -> anyRuns ? "running" : "pending";
                    case UNKNOWN -> "unknown";
                    case SUCCEEDED, KILLED -> "complete";
                    case FAILED -> "failed";
                    case LOST -> "lost";
                });
    }

    private static String description(Task task) {
        if (task.stop == null) {
            return "";
        }
        return switch (task.stop) {
            case UPDATE -> "alloc is being updated due to job update";
            case SCALE_DOWN -> "alloc not needed due to job update";
            case DRAIN -> task.job.spec.system() ? "alloc not needed as node is tainted" : "alloc is being migrated";
            case NODE_DOWN -> "alloc is lost since its node is down";
            case DUPLICATE -> "alloc not needed due to disconnected client reconnect";
        };
    }

    /** Replays the task's steps on one process. Only the main one crashes, and a lost node reports nothing. */
    private static ObjectNode state(Task task, boolean main) {
        ObjectNode state = NomadFeed.object().put("State", "pending").put("Restarts", main ? task.restarts : 0);
        ArrayNode events = state.putArray("Events");
        event(events, "Received", task.created);
        for (Step step : task.steps) {
            Phase phase = step.phase();
            int at = step.second();
            if (phase == Phase.RUNNING && !state.get("State").asText().equals("running")) {
                event(events, "Started", at);
                state.put("State", "running").put("StartedAt", Feed.time(at).toString());
            } else if (phase == Phase.RESTARTING && main) {
                event(events, "Terminated", at).put("ExitCode", 1);
                event(events, "Restarting", at).put("RestartReason", "Restart within policy");
                state.put("State", "pending");
            } else if ((phase == Phase.HALF_DEAD || phase == Phase.SUCCEEDED) && main) {
                event(events, "Terminated", at).put("ExitCode", 0);
                die(state, at);
            } else if (phase == Phase.FAILED && main) {
                event(events, "Terminated", at).put("ExitCode", 1);
                event(events, "Not Restarting", at).put("FailsTask", true);
                die(state, at).put("Failed", true);
            } else if ((phase == Phase.FAILED || phase == Phase.KILLED) && !state.has("FinishedAt")) {
                event(events, "Killing", at);
                event(events, "Killed", at);
                die(state, at);
            } else if (phase == Phase.PAUSED) {
                state.put("State", "pending").put("Paused", "scheduled_pause");
            } else if (phase == Phase.STARTING) {
                state.put("Paused", "");
            }
        }
        while (events.size() > EVENTS_KEPT) {
            events.remove(0);
        }
        return state;
    }

    private static ObjectNode die(ObjectNode state, int second) {
        return state.put("State", "dead").put("FinishedAt", Feed.time(second).toString());
    }

    private static ObjectNode event(ArrayNode events, String type, int second) {
        return events.addObject().put("Type", type).put("Time", nanos(second));
    }
}
