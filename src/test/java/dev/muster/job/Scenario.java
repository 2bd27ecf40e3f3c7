package dev.muster.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A small story with a known ending, from {@code src/test/resources/scenarios}.
 *
 * <p>An expectation lists the rows of some streams, and perhaps {@code commands} to run on the output. {@code rules} and
 * {@code jobs} narrow the rows that are compared, and {@code parts} holds several expectations on one replay.
 */
public record Scenario(String name, String settings, List<String> input, JsonNode expected) {
    private static final List<String> FILES =
            List.of("basics", "corrections", "faults", "sla", "explanations", "drains", "edges", "outages", "why");
    private static final Set<String> NOT_STREAMS = Set.of("rules", "jobs", "parts", "commands");

    /** Those that are compared if a scenario names none. An outage often breaks a milder rule too. */
    private static final JsonNode USUAL_RULES = Output.json("""
            ["availability", "coverage", "crash-loop", "pending", "batch-failed", "node-down", "device-unhealthy", "source-stale"]
            """);

    public static final List<Scenario> ALL = FILES.stream()
            .flatMap(file -> Replay.resource("scenarios/" + file + ".jsonl.gz").stream())
            .map(Output::json)
            .map(json -> new Scenario(
                    json.get("name").asText(),
                    json.get("settings").asText(),
                    texts(json.get("input")),
                    json.get("expected")))
            .toList();

    public static Scenario named(String name) {
        return ALL.stream()
                .filter(scenario -> scenario.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no scenario " + name));
    }

    List<JsonNode> parts() {
        return expected.has("parts") ? expected.get("parts").valueStream().toList() : List.of(expected);
    }

    /** Whether it expects a violation of this rule. */
    public boolean fires(String rule) {
        return parts().stream()
                .anyMatch(part ->
                        part.path("sla-violations").findValuesAsText("rule").contains(rule));
    }

    /** Asserts that the chosen streams end in the expected rows. */
    public void assertRows(Output output, Predicate<String> streams) {
        parts().forEach(part -> compare(name + " (" + part.path("about").asText() + ")", part, output, streams));
    }

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private static void compare(String name, JsonNode expected, Output output, Predicate<String> streams) {
        for (Map.Entry<String, JsonNode> stream : expected.properties()) {
            if (stream.getValue().isArray()
                    && !NOT_STREAMS.contains(stream.getKey())
                    && streams.test(stream.getKey())) {
                List<JsonNode> rows = output.rows(stream.getKey()).stream()
                        .filter(row -> !row.has("rule")
                                || isListed(
                                        row.get("rule"), expected.has("rules") ? expected.get("rules") : USUAL_RULES))
                        .filter(row -> isListed(row.path("job"), expected.get("jobs")))
                        .toList();
                Fit.assertRows(name + " " + stream.getKey(), rows, stream.getValue());
            }
        }
    }

    private static boolean isListed(JsonNode value, JsonNode listOrNull) {
        return listOrNull == null || texts(listOrNull).contains(value.asText());
    }
}
