package dev.muster.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.List;
import java.util.stream.Stream;

/** Clean input in each format. */
final class Samples {
    private Samples() {}

    static List<String> of(String format) {
        return switch (format) {
            case "muster" -> Stream.concat(scenarioLines(), RARE_FIELDS.lines()).toList();
            case "nomad" ->
                Stream.of("devices", "canary-node-lost", "batch-children")
                        .flatMap(name -> Replay.resource("nomad/recordings/" + name + ".ndjson.gz").stream())
                        .toList();
            default -> Replay.resource("schedulers/" + format + ".ndjson.gz");
        };
    }

    private static final String RARE_FIELDS = """
            {"kind":"job","time":"2026-03-02T10:00:00Z","job":"q","type":"batch","queue":"a","priority":1,"requestedPriority":2,"parent":"set","created":"2026-03-02T09:00:00Z"}
            {"kind":"job","time":"2026-03-02T10:00:00Z","job":"s","type":"system","updateStatus":"ROLLING_BACK","groups":[{"maxUnavailable":"none"}],"constraints":[{"attribute":"${node.unique.id}","operator":"regexp","value":"^n"}]}
            {"kind":"task","time":"2026-03-02T10:00:01Z","job":"q","task":"\u00e9\ud83d\ude00 {\\"a\\\\","state":"failed","goal":"stop","reason":"node-failure","restarts":2,"exitCode":1,"returned":true}
            """;

    private static Stream<String> scenarioLines() {
        List<String> names = List.of(
                "device-owners", "disruption-race", "not-expected-here", "batch-retry-history", "rolling-updates");
        return Replay.resource("scenarios/basics.jsonl.gz").stream()
                .map(Output::json)
                .filter(scenario -> names.contains(scenario.get("name").asText()))
                .flatMap(scenario -> scenario.get("input").valueStream())
                .map(JsonNode::asText);
    }
}
