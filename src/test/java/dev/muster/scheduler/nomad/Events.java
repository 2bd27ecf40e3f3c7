package dev.muster.scheduler.nomad;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.zip.GZIPInputStream;

/** Builds Nomad's objects and frames, with only the fields that a test is about. */
public final class Events {
    /** The time of index 0. Each index is a second later. */
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private Events() {}

    public static long nanos(long index) {
        return START.plusSeconds(index).toEpochMilli() * 1_000_000;
    }

    /** The service {@code web} with the group {@code app}, registered at index 10. */
    public static ObjectNode job(long index, int version, int count) {
        return json("""
                {"Namespace": "default", "ID": "web", "Type": "service", "Status": "running", "CreateIndex": 10,
                 "ModifyIndex": %d, "Version": %d, "SubmitTime": %d,
                 "TaskGroups": [{"Name": "app", "Count": %d, "Update": {"MaxParallel": 1}}]}
                """.formatted(index, version, nanos(index), count));
    }

    /** Instance 0 of {@code web}, created at index 11 and running on {@code n1}. */
    public static ObjectNode allocation(long index, String id) {
        ObjectNode allocation = json("""
                {"Namespace": "default", "JobID": "web", "TaskGroup": "app", "Name": "web.app[0]", "ID": "%s",
                 "NodeID": "n1", "EvalID": "e1", "ClientStatus": "running", "DesiredStatus": "run", "CreateIndex": 11,
                 "CreateTime": %d, "ModifyTime": %d}
                """.formatted(id, nanos(11), nanos(index)));
        task(allocation, "main", "running", "Started");
        return allocation;
    }

    /** Sets the state and the events of one of an allocation's tasks, and returns that task. */
    public static ObjectNode task(ObjectNode allocation, String name, String state, String... events) {
        ObjectNode task =
                allocation.withObjectProperty("TaskStates").putObject(name).put("State", state);
        ArrayNode list = task.putArray("Events");
        for (String type : events) {
            list.addObject().put("Type", type).put("Time", nanos(list.size()));
            if (type.equals("Started")) {
                task.put("StartedAt", START.plusSeconds(12).toString());
            }
        }
        return task;
    }

    public static void sidecar(ObjectNode allocation, String state, String... events) {
        task(allocation, "proxy", state, events);
        allocation.set("AllocatedResources", json("""
                {"TaskLifecycles": {"main": null, "proxy": {"Hook": "prestart", "Sidecar": true}}}"""));
    }

    public static ObjectNode deployment(String id, long createIndex, int jobVersion) {
        return json("""
                {"Namespace": "default", "JobID": "web", "ID": "%s", "CreateIndex": %d, "JobCreateIndex": 10,
                 "JobVersion": %d, "Status": "running"}
                """.formatted(id, createIndex, jobVersion));
    }

    public static ObjectNode node(long index, String id) {
        return json("""
                {"ID": "%s", "Name": "%1$s", "Datacenter": "dc1", "Status": "ready", "ModifyIndex": %d}
                """.formatted(id, index));
    }

    /** A frame of these objects, each under the topic that its fields show. */
    public static String frame(long index, ObjectNode... objects) {
        ObjectNode frame = JsonNodeFactory.instance.objectNode().put("Index", index);
        for (ObjectNode object : objects) {
            ObjectNode event = frame.withArrayProperty("Events").addObject();
            event.put("Topic", topic(object))
                    .put("Type", "PlanResult")
                    .putObject("Payload")
                    .set(topic(object), object);
        }
        return frame.toString();
    }

    private static String topic(ObjectNode object) {
        if (object.has("TriggeredBy")) {
            return "Evaluation";
        }
        if (object.has("JobID")) {
            return object.has("TaskGroup") ? "Allocation" : "Deployment";
        }
        return object.has("Datacenter") ? "Node" : "Job";
    }

    public static ObjectNode json(String text) {
        return (ObjectNode) Json.parse(text.getBytes(StandardCharsets.UTF_8));
    }

    /** A recorded answer of Nomad's API, or of its CLI. */
    public static String recorded(String name) {
        try (InputStream in = new GZIPInputStream(Events.class.getResourceAsStream("/nomad/api/" + name + ".gz"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
