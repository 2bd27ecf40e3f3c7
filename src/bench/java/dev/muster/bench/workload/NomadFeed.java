package dev.muster.bench.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes Nomad's event stream, a frame for each write.
 *
 * <p>As in recorded streams, a client's report on its allocations brings its whole node along, and a step of a rollout
 * brings the deployment.
 */
final class NomadFeed implements Feed {
    private final ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    private final NomadPayloads payloads = new NomadPayloads(mapper);
    private final JsonGenerator json;

    NomadFeed(OutputStream out) throws IOException {
        json = mapper.createGenerator(out).setRootValueSeparator(null);
    }

    @Override
    public int write(Write write) throws IOException {
        ObjectNode frame = mapper.createObjectNode();
        ArrayNode events = frame.putArray("Events");
        Set<Node> nodes = new LinkedHashSet<>();
        Set<Job> rollouts = new LinkedHashSet<>();
        for (Thing thing : write.things()) {
            if (thing instanceof Task task) {
                ArrayNode keys = mapper.createArrayNode().add(task.job.id).add(requireNonNullElse(task.deployment, ""));
                events.add(event(write, "Allocation", keys, payloads.allocation(task, write)));
                boolean reported = write.origin() == Write.Origin.CLIENT;
                if (reported) {
                    nodes.add(task.node);
                }
                if (task.job.updating && (!reported || (task.healthy && task.meantToRun()))) {
                    rollouts.add(task.job);
                }
            } else if (thing instanceof Job job) {
                events.add(event(write, "Job", null, payloads.job(job, write)));
                if (job.deployment != null && write.origin() == Write.Origin.PLAN) {
                    rollouts.add(job);
                }
            } else {
                nodes.add((Node) thing);
            }
        }
        for (Job job : rollouts) {
            events.add(
                    event(write, "Deployment", mapper.createArrayNode().add(job.id), payloads.deployment(job, write)));
        }
        for (Node node : nodes) {
            events.add(event(write, "Node", null, payloads.node(node, write)));
        }
        json.writeTree(frame.put("Index", write.index()));
        json.writeRaw('\n');
        return events.size();
    }

    /** Nomad judges an allocation's health only within a deployment. */
    @Override
    public boolean serves(Task task) {
        return task.state == Task.State.RUNNING && (task.healthy || task.deployment == null);
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    private ObjectNode event(Write write, String topic, @Nullable ArrayNode filterKeys, ObjectNode payload) {
        ObjectNode event = mapper.createObjectNode();
        event.set("FilterKeys", filterKeys);
        event.put("Index", write.index())
                .put("Key", payload.get("ID").asText())
                .put("Namespace", payload.path("Namespace").asText());
        event.putObject("Payload").set(topic, payload);
        String type = switch (write.origin()) {
            case REQUEST -> topic.equals("Node") ? "NodeRegistration" : "JobRegistered";
            case PLAN -> "PlanResult";
            case CLIENT -> "AllocationUpdated";
        };
        return event.put("Topic", topic).put("Type", type);
    }
}
