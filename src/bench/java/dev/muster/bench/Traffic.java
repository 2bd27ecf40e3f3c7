package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.bench.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages of the latency section: a fleet's working day, with probes between.
 *
 * <p>A probe is a service of one task, which fails a while after it was reported. Nothing else breaks a rule at once.
 */
final class Traffic {
    static final String PROBE_NAMESPACE = "probes";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> ENDED = Set.of("succeeded", "killed", "failed", "lost");
    private static final int MESSAGES_PER_PROBE = 100;
    private static final int PROBES_ALIVE = 100;

    /**
     * An update that is yet to get its time.
     *
     * @param key {@code namespace/job}, or a node's id
     * @param ends the task that the update ends; these updates are timed, because each raises a count for good
     */
    record Message(String key, String fields, @Nullable String ends) {
        String json(long millis) {
            return "{\"time\":" + millis + "," + fields;
        }

        boolean breaksRule() {
            return ends != null && key.startsWith(PROBE_NAMESPACE + "/");
        }
    }

    private Traffic() {}

    static List<Message> of(Workload fleet) throws IOException {
        List<Message> messages = new ArrayList<>();
        int probes = 0;
        try (BufferedReader lines = Files.newBufferedReader(fleet.file())) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (messages.size() >= probes * MESSAGES_PER_PROBE) {
                    messages.add(message(probeTask(probes, "running")));
                    messages.add(message(probe(probes, "job").set("groups", JSON.readTree("[{\"count\":1}]"))));
                    if (probes >= PROBES_ALIVE) {
                        messages.add(message(probeTask(probes - PROBES_ALIVE, "failed")));
                    }
                    probes++;
                }
                messages.add(message((ObjectNode) JSON.readTree(line)));
            }
        }
        return messages;
    }

    static @Nullable String endedTask(JsonNode update) {
        return ENDED.contains(update.path("state").asText())
                ? update.get("task").asText()
                : null;
    }

    static String jobKey(JsonNode json) {
        return json.path("namespace").asText() + "/" + json.path("job").asText();
    }

    private static Message message(ObjectNode update) {
        update.remove("time");
        return new Message(
                update.has("job") ? jobKey(update) : update.get("node").asText(),
                update.toString().substring(1),
                endedTask(update));
    }

    private static ObjectNode probeTask(int number, String state) {
        return probe(number, "task")
                .put("task", "probe-" + number)
                .put("instance", 0)
                .put("state", state);
    }

    private static ObjectNode probe(int number, String kind) {
        return JSON.createObjectNode()
                .put("kind", kind)
                .put("namespace", PROBE_NAMESPACE)
                .put("job", "probe-" + number);
    }
}
