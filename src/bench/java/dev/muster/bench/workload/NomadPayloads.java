package dev.muster.bench.workload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Fills in the payloads of nomad-payloads.json, which come from the tests' recording of Nomad 1.11.3. */
final class NomadPayloads {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Nomad keeps no more of a task's events. */
    private static final int EVENTS_KEPT = 10;

    private final ObjectMapper mapper;
    private final JsonNode templates;

    NomadPayloads(ObjectMapper mapper) throws IOException {
        this.mapper = mapper;
        try (InputStream in = NomadPayloads.class.getResourceAsStream("nomad-payloads.json")) {
            templates = mapper.readTree(in);
        }
    }

    ObjectNode allocation(Task task, Write write) {
        ObjectNode allocation = copy(templates.get("Allocation"))
                .put("AllocModifyIndex", task.createIndex)
                .put("ClientDescription", clientDescription(task))
                .put("ClientStatus", clientStatus(task))
                .put("CreateIndex", task.createIndex)
                .put("CreateTime", task.created * NANOS_PER_MILLI)
                .put("DeploymentID", task.deployment)
                .put("DesiredDescription", task.stop == null ? null : describe(task.stop))
                .put("DesiredStatus", task.stop == null ? "run" : "stop")
                .put("EvalID", new UUID(task.created, task.createIndex).toString())
                .put("ID", task.id)
                .put("JobID", task.job.id)
                .put("ModifyIndex", write.index())
                .put("ModifyTime", write.millis() * NANOS_PER_MILLI)
                .put(
                        "Name",
                        task.job.id + "." + Job.GROUP + "[" + (task.job.type == Job.Type.SYSTEM ? 0 : task.slot) + "]")
                .put("Namespace", task.job.namespace)
                .put("NodeID", task.node.id)
                .put("NodeName", task.node.name)
                .put("PreviousAllocation", task.previous);
        if (task.healthy && task.deployment != null) {
            allocation
                    .putObject("DeploymentStatus")
                    .put("Canary", false)
                    .put("Healthy", true)
                    .put("ModifyIndex", task.createIndex)
                    .put("Timestamp", Feed.time(task.started));
        }
        if (task.stop == Task.Stop.MAINTENANCE) {
            allocation.putObject("DesiredTransition").put("Migrate", true);
        }
        if (task.started == 0) {
            allocation.remove("NetworkStatus");
        } else {
            allocation.putObject("TaskStates").set("main", taskState(task));
        }
        // Unlike its other payloads, Nomad's allocations leave out the fields that have no value.
        return allocation.removeNulls();
    }

    private static String clientStatus(Task task) {
        return switch (task.state) {
            case STARTING -> "pending";
            case RUNNING -> "running";
            case STOPPING -> task.started == 0 ? "pending" : "running";
            case SUCCEEDED, KILLED -> "complete";
            case FAILED -> "failed";
            case LOST -> "lost";
        };
    }

    private static @Nullable String clientDescription(Task task) {
        return switch (task.state) {
            case STARTING, LOST -> null;
            case RUNNING, STOPPING -> "Tasks are running";
            case SUCCEEDED, KILLED -> "All tasks have completed";
            case FAILED -> "Failed tasks";
        };
    }

    private static String describe(Task.Stop stop) {
        return switch (stop) {
            case UPDATE -> "alloc is being updated due to job update";
            case MAINTENANCE -> "alloc is being migrated";
            case REQUEST -> "alloc not needed due to job update";
            case NODE_FAILURE -> "alloc is lost since its node is down";
        };
    }

    private ObjectNode taskState(Task task) {
        boolean dead = !task.state.active() && task.state != Task.State.LOST;
        ObjectNode state = mapper.createObjectNode();
        List<ObjectNode> events = events(task);
        state.putArray("Events").addAll(events.subList(Math.max(0, events.size() - EVENTS_KEPT), events.size()));
        return state.put("Failed", task.state == Task.State.FAILED)
                .put("FinishedAt", dead ? Feed.time(task.ended) : null)
                .put("LastRestart", task.restarts > 0 ? Feed.time(task.started) : null)
                .put("Paused", "")
                .put("Restarts", task.restarts)
                .put("StartedAt", Feed.time(task.started))
                .put("State", dead ? "dead" : task.state == Task.State.STARTING ? "pending" : "running");
    }

    private List<ObjectNode> events(Task task) {
        List<ObjectNode> events = new ArrayList<>();
        events.add(event("Received", "Task received by client", task.created));
        events.add(event("Task Setup", "Building Task Directory", task.created));
        events.add(event("Started", "Task started by client", task.started));
        for (int restart = 1; restart <= task.restarts; restart++) {
            events.add(exit(1, task.started + restart));
            events.add(event("Restarting", "Task restarting in 15s", task.started + restart));
            if (restart < task.restarts || task.state != Task.State.STARTING) {
                events.add(event("Started", "Task started by client", task.started + restart));
            }
        }
        switch (task.state) {
            case SUCCEEDED -> events.add(exit(0, task.ended));
            case FAILED -> {
                events.add(exit(1, task.ended));
                events.add(event("Not Restarting", "Policy allows no restarts", task.ended));
            }
            case KILLED -> {
                events.add(event("Killing", "Sent interrupt. Waiting 5s before force killing", task.ended));
                events.add(exit(requireNonNull(task.exitCode()), task.ended));
                events.add(event("Killed", "Task successfully killed", task.ended));
            }
            case STARTING, RUNNING, STOPPING, LOST -> {}
        }
        return events;
    }

    private ObjectNode exit(int code, long millis) {
        ObjectNode event = event("Terminated", "Exit Code: " + code, millis).put("ExitCode", code);
        event.putObject("Details")
                .put("exit_code", Integer.toString(code))
                .put("oom_killed", "false")
                .put("signal", "0");
        return event;
    }

    private ObjectNode event(String type, String message, long millis) {
        return copy(templates.get("TaskEvent"))
                .put("DisplayMessage", message)
                .put("Time", millis * NANOS_PER_MILLI)
                .put("Type", type);
    }

    ObjectNode job(Job job, Write write) {
        ObjectNode payload = copy(templates.get("Job"))
                .put("CreateIndex", job.createIndex)
                .put("Dispatched", job.parent != null && job.parent.launch == Job.Launch.DISPATCH)
                .put("ID", job.id)
                .put("JobModifyIndex", write.index())
                .put("ModifyIndex", write.index())
                .put("Name", job.id)
                .put("Namespace", job.namespace)
                .put("ParentID", job.parent == null ? "" : job.parent.id)
                .put("Status", Feed.label(job.status))
                .put("SubmitTime", job.submitted * NANOS_PER_MILLI)
                .put("Type", Feed.label(job.type))
                .put("Version", job.specVersion);
        ObjectNode group = copy(payload.get("TaskGroups").get(0)).put("Count", job.count);
        payload.putArray("TaskGroups").add(job.type == Job.Type.BATCH ? group.putNull("Update") : group);
        if (job.edgeOnly) {
            payload.putArray("Constraints")
                    .addObject()
                    .put("LTarget", "${meta.tier}")
                    .put("Operand", "=")
                    .put("RTarget", "edge");
        }
        if (job.launch == Job.Launch.PERIODIC) {
            payload.putObject("Periodic").put("Enabled", true).put("SpecType", "cron");
        } else if (job.launch == Job.Launch.DISPATCH) {
            payload.putObject("ParameterizedJob").put("Payload", "optional");
        }
        return payload;
    }

    ObjectNode deployment(Job job, Write write) {
        return copy(templates.get("Deployment"))
                .put("CreateIndex", job.createIndex + job.specVersion)
                .put("CreateTime", job.submitted * NANOS_PER_MILLI)
                .put("ID", job.deployment)
                .put("JobCreateIndex", job.createIndex)
                .put("JobID", job.id)
                .put("JobVersion", job.specVersion)
                .put("ModifyIndex", write.index())
                .put("ModifyTime", write.millis() * NANOS_PER_MILLI)
                .put("Namespace", job.namespace)
                .put("Status", job.updating ? "running" : "successful")
                .put("StatusDescription", job.updating ? "Deployment is running" : "Deployment completed successfully");
    }

    ObjectNode node(Node node, Write write) {
        ObjectNode payload = copy(templates.get("Node"))
                .put("Datacenter", node.datacenter)
                .put("Drain", node.draining)
                .put("ID", node.id)
                .put("LastAllocUpdateIndex", write.index())
                .put("ModifyIndex", node.modifyIndex)
                .put("Name", node.name)
                .put("SchedulingEligibility", node.eligible ? "eligible" : "ineligible")
                .put("Status", node.status())
                .put("StatusUpdatedAt", node.changedAt / 1000);
        node.attributes().forEach(payload.putObject("Attributes")::put);
        node.meta().forEach(payload.putObject("Meta")::put);
        if (node.draining) {
            payload.putObject("DrainStrategy").put("StartedAt", Feed.time(node.changedAt));
        }
        return payload;
    }

    /** Shares the values, so they may be replaced but not changed. */
    private ObjectNode copy(JsonNode template) {
        return mapper.createObjectNode().setAll((ObjectNode) template);
    }
}
