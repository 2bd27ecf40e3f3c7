package dev.muster.bench.workload;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes Muster's own format, a line for each thing. */
final class MusterFeed implements Feed {
    private final JsonGenerator json;

    MusterFeed(OutputStream out) throws IOException {
        json = new JsonFactory().createGenerator(out).setRootValueSeparator(null);
    }

    @Override
    public int write(Write write) throws IOException {
        String time = Feed.time(write.millis());
        for (Thing thing : write.things()) {
            json.writeStartObject();
            if (thing instanceof Task task) {
                task(task);
            } else if (thing instanceof Job job) {
                job(job);
            } else {
                node((Node) thing);
            }
            json.writeStringField("time", time);
            json.writeNumberField("version", write.index());
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return write.things().size();
    }

    @Override
    public boolean serves(Task task) {
        return task.state == Task.State.RUNNING && (task.healthy || task.job.type == Job.Type.BATCH);
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    private void task(Task task) throws IOException {
        json.writeStringField("kind", "task");
        json.writeStringField("namespace", task.job.namespace);
        json.writeStringField("job", task.job.id);
        json.writeStringField("task", task.id);
        json.writeStringField("group", Job.GROUP);
        if (task.job.type != Job.Type.SYSTEM) {
            json.writeNumberField("instance", task.slot);
        }
        json.writeStringField("node", task.node.id);
        json.writeStringField("nodeName", task.node.name);
        json.writeNumberField("specVersion", task.specVersion);
        json.writeStringField("state", Feed.label(task.state));
        if (task.job.type != Job.Type.BATCH) {
            json.writeBooleanField("healthy", task.healthy);
        }
        if (task.stop != null) {
            json.writeStringField("goal", "stop");
            json.writeStringField("reason", Feed.label(task.stop));
        }
        if (task.restarts > 0) {
            json.writeNumberField("restarts", task.restarts);
        }
        Integer exitCode = task.exitCode();
        if (exitCode != null) {
            json.writeNumberField("exitCode", exitCode);
        }
        json.writeStringField("created", Feed.time(task.created));
    }

    private void job(Job job) throws IOException {
        json.writeStringField("kind", "job");
        json.writeStringField("namespace", job.namespace);
        json.writeStringField("job", job.id);
        json.writeStringField("type", Feed.label(job.type));
        json.writeStringField("status", Feed.label(job.status));
        json.writeNumberField("specVersion", job.specVersion);
        json.writeArrayFieldStart("groups");
        json.writeStartObject();
        json.writeStringField("name", Job.GROUP);
        json.writeNumberField("count", job.count);
        json.writeEndObject();
        json.writeEndArray();
        if (job.edgeOnly) {
            json.writeArrayFieldStart("constraints");
            json.writeStartObject();
            json.writeStringField("attribute", "${meta.tier}");
            json.writeStringField("operator", "=");
            json.writeStringField("value", "edge");
            json.writeEndObject();
            json.writeEndArray();
        }
        if (job.updating) {
            json.writeBooleanField("updating", true);
        }
        if (job.launch != null) {
            json.writeBooleanField("launcher", true);
        }
        if (job.parent != null) {
            json.writeStringField("parent", job.parent.id);
        }
        json.writeStringField("created", Feed.time(job.created));
    }

    private void node(Node node) throws IOException {
        json.writeStringField("kind", "node");
        json.writeStringField("node", node.id);
        json.writeStringField("name", node.name);
        json.writeStringField("datacenter", node.datacenter);
        json.writeStringField("pool", "default");
        json.writeStringField("status", node.status());
        json.writeBooleanField("eligible", node.eligible);
        json.writeBooleanField("draining", node.draining);
        json.writeObjectFieldStart("attributes");
        fields("attr.", node.attributes());
        fields("meta.", node.meta());
        json.writeEndObject();
    }

    private void fields(String prefix, Map<String, String> values) throws IOException {
        for (Map.Entry<String, String> entry : values.entrySet()) {
            json.writeStringField(prefix + entry.getKey(), entry.getValue());
        }
    }
}
