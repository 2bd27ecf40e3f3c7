package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Small stories with known endings, through the whole job. */
class ScenarioTest {
    private static final Set<String> ANY_ORDER = Set.of("job-stats", "client-status", "job-coverage");

    private static Stream<JsonNode> scenarios() {
        return Replay.resource("scenarios.jsonl.gz").stream().map(Output::json);
    }

    @TestFactory
    Stream<DynamicTest> shouldEndInTheExpectedRows() {
        return scenarios()
                .map(scenario -> DynamicTest.dynamicTest(scenario.get("name").asText(), () -> {
                    Output output =
                            Replay.run(lines(scenario), scenario.get("settings").asText(), 2);

                    assertThat(output.rows("rejects")).isEmpty();
                    compare(scenario, output, stream -> true);
                }));
    }

    @TestFactory
    Stream<DynamicTest> shouldEndInThemWhenShuffled() {
        return scenarios()
                .filter(scenario -> scenario.get("expected").path("shuffle").asBoolean(true))
                .filter(scenario -> ANY_ORDER.stream().anyMatch(scenario.get("expected")::has))
                .map(scenario -> DynamicTest.dynamicTest(scenario.get("name").asText(), () -> {
                    for (int seed = 0; seed < 3; seed++) {
                        compare(
                                scenario,
                                Rig.replay(
                                        History.twiceAndShuffled(lines(scenario), seed),
                                        scenario.get("settings").asText()),
                                ANY_ORDER::contains);
                    }
                }));
    }

    private static List<String> lines(JsonNode scenario) {
        return scenario.get("input").valueStream().map(JsonNode::asText).toList();
    }

    private static void compare(JsonNode scenario, Output output, Predicate<String> streams) {
        for (Map.Entry<String, JsonNode> stream : scenario.get("expected").properties()) {
            if (stream.getValue().isArray() && streams.test(stream.getKey())) {
                Fit.assertRows(
                        scenario.get("name").asText() + " " + stream.getKey(),
                        output.rows(stream.getKey()),
                        stream.getValue());
            }
        }
    }
}
