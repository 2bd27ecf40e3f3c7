package dev.muster.simulation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The frames of Nomad 1.11's event stream, one to a write, without the fields that say nothing about serving. */
final class NomadFeed implements Feed {
    private final Map<Object, Long> createIndexes = new HashMap<>();
    private long index;

    @Override
    public List<String> lines(Write write) {
        index++;
        int now = write.second();
        ObjectNode frame = object().put("Index", index);
        ArrayNode events = frame.putArray("Events");
        write.nodes().forEach(node -> add(events, "Node", "NodeRegistration", node, node(node, now)));
        write.jobs().forEach(job -> add(events, "Job", "JobRegistered", job, job(job)));
        write.tasks().forEach(task -> add(events, "Allocation", "PlanResult", task, NomadAllocations.of(task, now)));
        write.deployments().forEach(each -> add(events, "Deployment", "PlanResult", each, deployment(each)));
        // A frame has no time of its own. A live source would apply this one when it arrives.
        boolean timeless = write.nodes().isEmpty()
                && write.jobs().isEmpty()
                && write.tasks().isEmpty();
        return timeless ? List.of(Feed.heartbeat(Feed.time(now)), frame.toString()) : List.of(frame.toString());
    }

    /** A live Muster polls them, and no event tells of one. */
    @Override
    public boolean reportsChecks() {
        return false;
    }

    private void add(ArrayNode events, String topic, String type, Object thing, ObjectNode payload) {
        payload.put("CreateIndex", createIndexes.computeIfAbsent(thing, key -> index))
                .put("ModifyIndex", index);
        events.addObject()
                .put("Topic", topic)
                .put("Type", type)
                .put("Index", index)
                .putObject("Payload")
                .set(topic, payload);
    }

    private static ObjectNode node(Node node, int now) {
        ObjectNode json = object().put("ID", node.name)
                .put("Name", node.name)
                .put("Datacenter", Node.datacenter(node.name))
                .put("NodePool", "default")
                .put("Status", node.status.name().toLowerCase(Locale.ROOT))
                .put("StatusUpdatedAt", Feed.time(now).getEpochSecond())
                .put("SchedulingEligibility", node.eligible ? "eligible" : "ineligible");
        json.putObject("Drivers").putObject("exec").put("Detected", true).put("Healthy", true);
        if (node.draining()) {
            json.putObject("DrainStrategy").put("IgnoreSystemJobs", node.drainSparesSystemJobs);
        }
        return json;
    }

    private static ObjectNode job(Job job) {
        JobSpec spec = job.spec;
        ObjectNode json = object().put("Namespace", "default")
                .put("ID", spec.name())
                .put("Type", spec.type().name().toLowerCase(Locale.ROOT))
                .put("Status", job.dead ? "dead" : "running")
                .put("NodePool", "default")
                .put("Version", job.version)
                .put("SubmitTime", nanos(job.submitted));
        spec.nodes().stream().map(Node::datacenter).forEach(json.putArray("Datacenters")::add);
        if (spec.required()) {
            json.putObject("Meta").put("muster_required", "true");
        }
        ObjectNode group = json.putArray("TaskGroups")
                .addObject()
                .put("Name", JobSpec.GROUP)
                .put("Count", spec.system() ? 1 : job.count());
        if (spec.budget() != null) {
            group.putObject("Meta").put("muster_max_unavailable", spec.budget());
        }
        if (spec.drainPace() > 0) {
            group.putObject("Migrate").put("MaxParallel", spec.drainPace()).put("HealthCheck", "task_states");
        }
        group.putObject("Update")
                .put("MaxParallel", spec.maxParallel())
                .put("Canary", spec.canaries())
                .put("HealthyDeadline", TimeUnit.SECONDS.toNanos(spec.healthyDeadline()));
        ObjectNode service = group.putArray("Services").addObject().put("Name", spec.name());
        if (spec.canaryTags()) {
            service.putArray("CanaryTags").add("preview");
        }
        ArrayNode tasks = group.putArray("Tasks");
        NomadAllocations.processes(spec)
                .forEach(name -> tasks.addObject().put("Name", name).put("Driver", "exec"));
        return json;
    }

    private ObjectNode deployment(Deployment deployment) {
        ObjectNode json = object().put("Namespace", "default")
                .put("ID", id(deployment))
                .put("JobID", deployment.job.spec.name())
                .put("JobVersion", deployment.version)
                .put("JobCreateIndex", createIndexes.get(deployment.job))
                .put("Status", deployment.status.name().toLowerCase(Locale.ROOT));
        json.putObject("TaskGroups")
                .putObject(JobSpec.GROUP)
                .put("DesiredCanaries", deployment.canaries)
                .put("Promoted", deployment.promoted);
        return json;
    }

    static String id(Deployment deployment) {
        return deployment.job.spec.name() + "-deployment-" + deployment.version;
    }

    static long nanos(int second) {
        return TimeUnit.SECONDS.toNanos(Feed.time(second).getEpochSecond());
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
