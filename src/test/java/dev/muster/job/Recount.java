package dev.muster.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.testing.Output;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the current rows from scratch, from the newest version of everything. It shares no code with the job. */
final class Recount {
    private static final Set<String> ACTIVE = Set.of("starting", "running", "stopping", "unknown");
    private static final Set<String> PLACED = Set.of("pending", "starting", "running", "unknown");

    private final Map<String, JsonNode> jobs = new TreeMap<>();
    private final Map<String, JsonNode> nodes = new TreeMap<>();
    private final Map<String, JsonNode> tasks = new TreeMap<>();
    private final Map<String, Long> created = new HashMap<>();
    private final Map<String, Long> firstReported = new HashMap<>();
    private final Map<String, Long> purged = new HashMap<>();

    /** Takes lines in the order of their times. */
    void add(String line) {
        JsonNode update = Output.json(line);
        String job = update.path("job").asText();
        String kind = text(update, "kind");
        if (!kind.equals("task") && !deleted(update)) {
            firstReported.putIfAbsent(text(update, kind), update.get("time").asLong());
        }
        switch (kind) {
            case "node" -> nodes.put(update.get("node").asText(), update);
            case "job" -> {
                jobs.put(job, update);
                if (deleted(update)) {
                    purged.put(job, update.get("time").asLong());
                }
            }
            default -> {
                tasks.put(id(update), update);
                created.putIfAbsent(id(update), update.get("time").asLong());
            }
        }
    }

    /** Stream, then row, to the fields that the recount knows. */
    Map<String, Map<String, ObjectNode>> rows() {
        Map<String, Map<String, ObjectNode>> rows = new TreeMap<>();
        List.of("job-stats", "client-status", "job-coverage", "node-status")
                .forEach(stream -> rows.put(stream, new TreeMap<>()));
        List<JsonNode> all = tasks.values().stream()
                .filter(task ->
                        !deleted(task) && task.get("time").asLong() > purged.getOrDefault(text(task, "job"), 0L))
                .sorted(Comparator.<JsonNode, Long>comparing(task -> created.get(id(task)))
                        .thenComparing(task -> text(task, "task")))
                .toList();
        Set<String> names = new TreeSet<>(jobs.keySet());
        all.forEach(task -> names.add(text(task, "job")));
        for (String name : names) {
            JsonNode job =
                    jobs.containsKey(name) && !deleted(jobs.get(name)) ? jobs.get(name) : MissingNode.getInstance();
            List<JsonNode> mine = where(all, task -> text(task, "job").equals(name));
            if (!job.isMissingNode() || !mine.isEmpty()) {
                rows.get("job-stats").put(name + " ", stats(job, mine));
                if (text(job, "type").startsWith("sys")) {
                    systemRows(name, job, mine, all, rows);
                } else {
                    serviceRows(name, mine, rows.get("client-status"));
                }
            }
        }
        nodes.forEach((id, node) -> {
            if (!deleted(node)) {
                List<JsonNode> here = where(all, task -> text(task, "node").equals(id) && ACTIVE.contains(state(task)));
                ObjectNode row = object().put("status", text(node, "status")).put("activeTasks", here.size());
                here.stream()
                        .map(task -> "default/" + text(task, "job"))
                        .distinct()
                        .sorted()
                        .forEach(row.putArray("jobs")::add);
                rows.get("node-status").put(" " + id, row);
            }
        });
        return rows;
    }

    private static ObjectNode stats(JsonNode job, List<JsonNode> mine) {
        String type = job.path("type").asText("service");
        Map<String, Integer> counts = new TreeMap<>();
        job.path("groups")
                .forEach(group -> counts.put(
                        text(group, "name"),
                        job.get("stopped").asBoolean() ? 0 : group.get("count").asInt()));
        if (job.isMissingNode()) {
            newest(mine, Recount::instance)
                    .forEach(task -> counts.merge(
                            text(task, "group"),
                            text(task, "reason").equals("request")
                                            || state(task).equals("succeeded")
                                    ? 0
                                    : 1,
                            Integer::sum));
        }
        ObjectNode row = object().put("type", type);
        ObjectNode groups = row.putObject("groups");
        int pending = inStates(mine, Set.of("pending"));
        for (Map.Entry<String, Integer> count : counts.entrySet()) {
            List<JsonNode> members = where(mine, task -> text(task, "group").equals(count.getKey()));
            int available = where(members, Recount::serving).size();
            ObjectNode group = groups.putObject(count.getKey()).put("available", available);
            if (!type.startsWith("sys")) {
                boolean batch = type.equals("batch");
                int placed = batch ? newest(members, Recount::instance).size() : inStates(members, PLACED);
                int unplaced = batch && text(job, "status").equals("dead") ? 0 : Math.max(0, count.getValue() - placed);
                group.put("desired", count.getValue())
                        .put("unplaced", unplaced)
                        .put("unavailable", batch ? 0 : Math.max(0, count.getValue() - available));
                pending += unplaced;
            }
        }
        if (type.endsWith("batch")) {
            row.put("runCount", mine.size())
                    .put(
                            "attempts",
                            where(mine, task -> task.get("attempted").asBoolean())
                                    .size());
        }
        return row.put("pending", pending)
                .put("active", inStates(mine, ACTIVE))
                .put("finished", inStates(mine, Set.of("succeeded", "killed")))
                .put("failed", inStates(mine, Set.of("failed", "lost")));
    }

    private static void serviceRows(String name, List<JsonNode> mine, Map<String, ObjectNode> rows) {
        List<JsonNode> newest = newest(mine, Recount::instance);
        where(
                        mine,
                        task -> task.has("node")
                                && !onPurpose(task)
                                && (ACTIVE.contains(state(task)) || newest.contains(task)))
                .stream()
                .collect(Collectors.groupingBy(task -> text(task, "node")))
                .forEach((node, here) -> rows.put(
                        name + " " + node,
                        serving(here)
                                .put("status", status(here.size(), here, here))
                                .put("expected", true)));
    }

    private void systemRows(
            String name,
            JsonNode job,
            List<JsonNode> mine,
            List<JsonNode> all,
            Map<String, Map<String, ObjectNode>> rows) {
        List<String> groups = job.get("groups").findValuesAsText("name");
        ObjectNode byStatus = object();
        int total = 0;
        for (JsonNode node : nodes.values()) {
            if (deleted(node)
                    || !text(node, "datacenter")
                            .startsWith(job.get("datacenters").get(0).asText().replace("*", ""))) {
                continue;
            }
            List<JsonNode> here = where(mine, task -> text(task, "node").equals(text(node, "node")));
            String reason = whyNot(job, node, here, all);
            boolean expected = reason == null;
            List<JsonNode> counted = where(
                    newest(here, task -> text(task, "group")),
                    task -> !onPurpose(task) && (!expected || groups.contains(text(task, "group"))));
            String status = status(expected ? groups.size() : counted.size(), counted, counted);
            List<JsonNode> current = where(
                    here,
                    task -> !task.has("specVersion") || task.get("specVersion").equals(job.get("specVersion")));
            rows.get("client-status")
                    .put(
                            name + " " + text(node, "node"),
                            serving(here)
                                    .put("expected", expected)
                                    .put("status", status)
                                    .put("reason", expected && counted.size() < groups.size() ? "not-placed" : reason)
                                    .put(
                                            "uiStatus",
                                            text(job, "status").equals("pending")
                                                    ? "queued"
                                                    : status(groups.size(), here, current)));
            if (expected) {
                byStatus.put(status, byStatus.path(status).asInt() + 1);
                total++;
            }
        }
        rows.get("job-coverage")
                .put(name + " ", object().put("totalNodes", total).set("byStatus", byStatus));
    }

    private String whyNot(JsonNode job, JsonNode node, List<JsonNode> here, List<JsonNode> all) {
        List<JsonNode> kept = where(newest(here, task -> text(task, "group")), task -> !onPurpose(task));
        boolean runs = inStates(kept, ACTIVE) > 0 || here.stream().anyMatch(Recount::serving);
        boolean failed =
                text(job, "type").equals("system") && inStates(kept, Set.of("failed", "lost", "succeeded")) > 0;
        boolean busy = all.stream()
                .anyMatch(task -> task.path("node").equals(node.get("node"))
                        && ACTIVE.contains(state(task))
                        && !onPurpose(task)
                        && !isSystem(jobs.get(text(task, "job"))));
        if (job.get("stopped").asBoolean()) {
            return "job-stopped";
        } else if (job.has("pool") && !job.get("pool").equals(node.get("pool"))) {
            return "other-pool";
        } else if (!text(node, "status").equals("ready")) {
            return "node-down";
        } else if (node.get("draining").asBoolean()) {
            return "node-draining";
        } else if (!node.get("eligible").asBoolean() && !runs && !(failed && busy)) {
            return "node-ineligible";
        }
        boolean late = firstReported.get(text(node, "node")) > firstReported.get(text(job, "job"));
        return late && text(job, "type").equals("sysbatch") && here.isEmpty() ? "joined-later" : null;
    }

    private static boolean isSystem(@Nullable JsonNode job) {
        return job != null && !deleted(job) && text(job, "type").equals("system");
    }

    private static String status(int groups, List<JsonNode> all, List<JsonNode> current) {
        if (all.size() < groups || all.isEmpty()) {
            return all.isEmpty() ? "notScheduled" : "degraded";
        } else if (inStates(current, Set.of("failed")) == groups) {
            return "failed";
        } else if (inStates(current, Set.of("lost")) == groups) {
            return "lost";
        } else if (inStates(current, Set.of("succeeded", "killed")) == groups) {
            return "complete";
        } else if (inStates(current, Set.of("failed", "lost")) > 0) {
            return "degraded";
        } else if (inStates(current, Set.of("running", "stopping")) > 0) {
            return "running";
        }
        return inStates(current, Set.of("unknown")) > 0 ? "unknown" : "starting";
    }

    private static ObjectNode serving(List<JsonNode> here) {
        ObjectNode row = object();
        ObjectNode serving = row.putObject("serving");
        for (String group : List.of("a", "b")) {
            int count = where(here, task -> serving(task) && text(task, "group").equals(group))
                    .size();
            serving.put(group, count == 0 ? null : count);
        }
        return row;
    }

    private static boolean serving(JsonNode task) {
        return state(task).equals("running")
                && !task.has("goal")
                && task.path("healthy").asBoolean(true);
    }

    private static boolean onPurpose(JsonNode task) {
        return Set.of("stopping", "killed").contains(state(task)) || (ACTIVE.contains(state(task)) && task.has("goal"));
    }

    private static String instance(JsonNode task) {
        return task.has("instance") ? text(task, "group") + task.get("instance") : id(task);
    }

    private static List<JsonNode> newest(List<JsonNode> oldestFirst, Function<JsonNode, String> instance) {
        return List.copyOf(oldestFirst.stream()
                .collect(Collectors.toMap(instance, task -> task, (older, newer) -> newer))
                .values());
    }

    private static int inStates(List<JsonNode> tasks, Set<String> states) {
        return where(tasks, task -> states.contains(state(task))).size();
    }

    private static List<JsonNode> where(List<JsonNode> tasks, Predicate<JsonNode> condition) {
        return tasks.stream().filter(condition).toList();
    }

    private static String id(JsonNode task) {
        return text(task, "job") + "/" + text(task, "task");
    }

    private static String state(JsonNode task) {
        return text(task, "state");
    }

    private static boolean deleted(JsonNode update) {
        return update.get("deleted").asBoolean();
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
