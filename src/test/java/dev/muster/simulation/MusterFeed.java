package dev.muster.simulation;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.simulation.Task.Phase;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Muster's own format, as the input schema tells a scheduler to write it. A change of count is no update here. */
final class MusterFeed implements Feed {
    @Override
    public List<String> lines(Write write) {
        Set<Job> jobs = new LinkedHashSet<>(write.jobs());
        write.deployments().forEach(deployment -> jobs.add(deployment.job));
        List<ObjectNode> updates = new ArrayList<>();
        write.nodes().forEach(node -> updates.add(node(node)));
        jobs.forEach(job -> updates.add(job(job)));
        write.tasks().forEach(task -> updates.add(task(task)));
        String time = Feed.time(write.second()).toString();
        return updates.stream()
                .map(update -> update.put("time", time).toString())
                .toList();
    }

    @Override
    public boolean reportsChecks() {
        return true;
    }

    private static ObjectNode node(Node node) {
        return update("node")
                .put("node", node.name)
                .put("datacenter", Node.datacenter(node.name))
                .put("status", node.status.name().toLowerCase(Locale.ROOT))
                .put("eligible", node.eligible)
                .put("draining", node.draining());
    }

    private static ObjectNode job(Job job) {
        Deployment deployment = job.deployment;
        ObjectNode update = update("job")
                .put("job", job.spec.name())
                .put("type", job.spec.type().name().toLowerCase(Locale.ROOT))
                .put("status", job.dead ? "dead" : "running")
                .put("required", job.spec.required())
                .put("specVersion", job.release.number())
                .put("updating", deployment != null && deployment.update && deployment.rolling());
        job.spec.nodes().stream().map(Node::datacenter).forEach(update.putArray("datacenters")::add);
        ObjectNode group = update.putArray("groups")
                .addObject()
                .put("name", JobSpec.GROUP)
                .put("maxUnavailable", job.spec.budget())
                .put("healthyDeadline", job.spec.healthyDeadline());
        if (!job.spec.system()) {
            group.put("count", job.count()).put("migrateMaxParallel", job.spec.drainPace());
        }
        return update;
    }

    private static ObjectNode task(Task task) {
        ObjectNode update = update("task")
                .put("job", task.job.spec.name())
                .put("group", JobSpec.GROUP)
                .put("task", task.id)
                .put("instance", task.job.spec.system() ? null : task.slot.number)
                .put("node", task.node.name)
                .put("created", Feed.time(task.created).toString())
                .put("specVersion", task.release.number())
                .put("previous", task.previous == null ? null : task.previous.id)
                .put("state", state(task))
                .put("goal", task.stop == null ? "run" : "stop")
                .put("reason", reason(task))
                .put("healthy", healthy(task))
                .put("restarts", task.restarts)
                .put("standby", task.standby())
                .put("paused", task.phase == Phase.PAUSED);
        if (task.job.spec.readiness() != JobSpec.Readiness.NONE && task.up()) {
            update.putArray("checks")
                    .addObject()
                    .put("name", "ready")
                    .put("status", task.ready ? "passing" : "failing")
                    .put("readiness", true);
        }
        return update;
    }

    private static String state(Task task) {
        if (task.stop != null && !task.ended()) {
            return "stopping";
        }
        return switch (task.phase) {
            case STARTING, RESTARTING, PAUSED -> "starting";
            case RUNNING -> task.proven || task.healthy != null ? "running" : "starting";
            case HALF_DEAD -> "running";
            case UNKNOWN -> "unknown";
            case SUCCEEDED -> "succeeded";
            case KILLED -> "killed";
            case FAILED -> "failed";
            case LOST -> "lost";
        };
    }

    private static @Nullable Boolean healthy(Task task) {
        if (task.phase == Phase.HALF_DEAD) {
            return false;
        }
        if (task.phase != Phase.RUNNING) {
            return null;
        }
        return task.proven ? Boolean.TRUE : task.healthy;
    }

    private static @Nullable String reason(Task task) {
        if (task.stop == null) {
            return null;
        }
        return switch (task.stop) {
            case UPDATE -> "update";
            case SCALE_DOWN -> "request";
            case DRAIN -> "maintenance";
            case NODE_DOWN, DUPLICATE -> "node-failure";
        };
    }

    private static ObjectNode update(String kind) {
        return JsonNodeFactory.instance.objectNode().put("kind", kind);
    }
}
