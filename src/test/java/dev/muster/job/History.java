package dev.muster.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.testing.Output;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes a random history of a small cluster in Muster's own format. One seed always gives the same. */
final class History {
    private static final List<String> TYPES = List.of("service", "service", "batch", "system", "sysbatch");
    private static final List<String> STATES = List.of(
            "pending",
            "starting",
            "running",
            "running",
            "running",
            "running",
            "stopping",
            "unknown",
            "succeeded",
            "killed",
            "failed",
            "failed",
            "lost");
    private static final List<String> REASONS = List.of("update", "request", "maintenance", "preemption", "restart");

    private final Random random;
    private final String prefix;
    private final boolean versioned;
    private final Map<String, Long> lastUpdate = new HashMap<>();
    private final Map<String, ObjectNode> tasks = new LinkedHashMap<>();
    private final List<String> lines = new ArrayList<>();
    private long time = Instant.parse("2026-03-02T10:00:00Z").toEpochMilli();

    private History(long seed) {
        random = new Random(seed);
        prefix = "s" + seed + "-";
        versioned = random.nextBoolean();
    }

    /** Histories of different seeds share no job and no datacenter, so they can be merged. */
    static List<String> of(long seed, int length) {
        History history = new History(seed);
        while (history.lines.size() < length) {
            history.step();
        }
        return history.lines;
    }

    static List<String> twiceAndShuffled(List<String> lines, long seed) {
        List<String> mixed = new ArrayList<>(lines);
        mixed.addAll(lines);
        Collections.shuffle(mixed, new Random(seed));
        return mixed;
    }

    /** Deletes all that a history can have made, so that everything has ended. */
    static List<String> teardown(long seed, List<String> lines) {
        History history = new History(seed);
        history.time = Output.json(lines.get(lines.size() - 1)).get("time").asLong() + 1;
        for (int i = 0; i < 6; i++) {
            history.add(
                    "job" + i,
                    history.update("job").put("job", history.prefix + "job" + i).put("deleted", true));
            history.add(
                    "node" + i,
                    history.update("node")
                            .put("node", history.prefix + "node" + i)
                            .put("deleted", true));
        }
        return history.lines;
    }

    private void step() {
        time += chance(3) ? 0 : 1000L * random.nextInt(40);
        int kind = random.nextInt(10);
        if (kind < 2) {
            job(random.nextInt(5));
        } else if (kind < 3) {
            node(random.nextInt(4));
        } else {
            task();
        }
    }

    private void job(int number) {
        ObjectNode job = update("job").put("job", prefix + "job" + number).put("deleted", chance(12));
        String type = TYPES.get(chance(8) ? random.nextInt(TYPES.size()) : number);
        job.put("type", type)
                .put("stopped", chance(10))
                .put("specVersion", random.nextInt(2))
                .put("updating", chance(4));
        job.put("status", pick(List.of("running", "running", "pending", "dead")));
        job.putArray("datacenters").add(prefix + (chance(3) ? "dc0" : "dc*"));
        if (type.endsWith("batch") && chance(2)) {
            job.put("parent", prefix + "parent");
        }
        if (chance(5)) {
            job.put("pool", "gpu");
        }
        ArrayNode groups = job.putArray("groups");
        groups.addObject().put("name", "a").put("count", 1 + random.nextInt(4));
        if (chance(2)) {
            groups.addObject()
                    .put("name", "b")
                    .put("count", 1 + random.nextInt(2))
                    .put("maxUnavailable", 0);
        }
        add("job" + number, job);
    }

    private void node(int number) {
        ObjectNode node = update("node").put("node", prefix + "node" + number).put("deleted", chance(10));
        node.put("datacenter", prefix + "dc" + number % 2).put("pool", number == 3 ? "gpu" : "default");
        node.put("status", pick(List.of("ready", "ready", "ready", "down", "disconnected")))
                .put("eligible", !chance(4))
                .put("draining", chance(8));
        ObjectNode cards = node.putArray("devices").addObject().put("vendor", "acme");
        cards.putArray("instances").add("0");
        cards.putArray("unhealthy").add(chance(3) ? "0" : "none");
        add("node" + number, node);
    }

    private void task() {
        if (tasks.isEmpty() || chance(3)) {
            // The sixth job never gets a record.
            ObjectNode fixed = update("task")
                    .put("job", prefix + "job" + random.nextInt(6))
                    .put("task", "t" + tasks.size())
                    .put("group", chance(4) ? "b" : "a");
            if (!chance(8)) {
                fixed.put("instance", random.nextInt(4));
            }
            if (chance(2)) {
                fixed.put("specVersion", random.nextInt(2));
            }
            tasks.put("t" + tasks.size(), fixed.put("node", prefix + "node" + random.nextInt(5)));
        }
        String id = "t" + Math.max(0, tasks.size() - 1 - random.nextInt(chance(2) ? 3 : 40));
        ObjectNode fixed = tasks.get(id);
        fixed.put("restarts", fixed.path("restarts").asInt() + (chance(3) ? 1 : 0));
        ObjectNode task = fixed.deepCopy()
                .put("time", time)
                .put("state", pick(STATES))
                .put("deleted", chance(15))
                .put("attempted", chance(3));
        if (task.get("state").asText().equals("pending")) {
            task.remove("node");
        }
        if (chance(5)) {
            task.put("goal", "stop").put("reason", pick(REASONS.subList(1, REASONS.size())));
        }
        if (chance(4)) {
            task.put("healthy", chance(2));
        }
        add(id, task);
    }

    private ObjectNode update(String kind) {
        return JsonNodeFactory.instance.objectNode().put("kind", kind).put("time", time);
    }

    /** Order is only promised not to matter if the updates of one thing differ in time or version. */
    private void add(String thing, ObjectNode update) {
        if (!Long.valueOf(time).equals(lastUpdate.put(thing, time))) {
            lines.add((versioned ? update.put("version", time / 7) : update).toString());
        }
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
