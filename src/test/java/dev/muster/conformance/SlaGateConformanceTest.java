package dev.muster.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.update.Disruption;
import dev.muster.rules.SlaGate;
import dev.muster.rules.SlaGate.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SlaGateConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldAnswerAsPelotonsGateDoes() {
        return Vectors.check("sla-gate", vector -> {
            JsonNode input = vector.input();
            int limit = input.get("maxUnavailable").intValue();
            SlaGate gate = new SlaGate(
                    limit == 0 ? null : limit,
                    Vectors.numbers(input.get("unavailable")),
                    Vectors.numbers(input.get("killed")),
                    List.of());
            Map<Integer, SlaGate.Standing> standings = input.get("instances")
                    .valueStream()
                    .collect(Collectors.toMap(
                            instance -> instance.get("instance").intValue(), SlaGateConformanceTest::standing));

            Map<Integer, Verdict> verdicts = new TreeMap<>();
            for (Disruption.Change change : ascendingChanges(input.get("diffs"))) {
                verdicts.put(change.instance(), gate.ask(change, requireNonNull(standings.get(change.instance()))));
            }

            JsonNode expected = vector.expected();
            assertThat(given(Verdict.ALLOWED, verdicts))
                    .as("patched")
                    .isEqualTo(Vectors.numbers(expected.get("patched")));
            assertThat(given(Verdict.RETRY, verdicts)).as("retry").isEqualTo(Vectors.numbers(expected.get("retry")));
            assertThat(given(Verdict.DENIED, verdicts))
                    .as("dropped")
                    .isEqualTo(Vectors.numbers(expected.get("dropped")));
            assertThat(gate.unavailable()).as("unavailable").isEqualTo(Vectors.numbers(expected.get("unavailable")));
            assertThat(gate.killed()).as("killed").isEqualTo(Vectors.numbers(expected.get("killed")));
        });
    }

    private static SlaGate.Standing standing(JsonNode instance) {
        String goal = instance.get("goalState").asText();
        return new SlaGate.Standing(
                !goal.equals("UNKNOWN") && !instance.get("state").asText().equals("UNKNOWN"),
                goal.equals("RUNNING"),
                instance.get("desiredTaskId").textValue(),
                instance.get("desiredConfigVersion").longValue());
    }

    private static List<Disruption.Change> ascendingChanges(JsonNode diffs) {
        ObjectNode request = Vectors.line("disruption").put("request", "r").put("job", "j");
        ArrayNode changes = request.putArray("changes");
        for (JsonNode diff : diffs) {
            ObjectNode change = changes.addObject()
                    .put("goal", Objects.toString(PelotonNames.goal(diff.path("goalState")), null))
                    .put("reason", Objects.toString(PelotonNames.reason(diff.path("terminationReason")), null));
            change.set("instance", diff.get("instance"));
            change.set("desiredTask", diff.get("desiredTaskId"));
            change.set("desiredSpecVersion", diff.get("desiredConfigVersion"));
            change.set("specVersion", diff.get("configVersion"));
        }
        return requireNonNull(Vectors.decode(request).disruption()).changes().stream()
                .sorted(Comparator.comparingInt(Disruption.Change::instance))
                .toList();
    }

    private static List<Integer> given(Verdict verdict, Map<Integer, Verdict> verdicts) {
        return verdicts.keySet().stream()
                .filter(instance -> verdicts.get(instance) == verdict)
                .toList();
    }
}
