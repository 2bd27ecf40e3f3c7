package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.muster.cli.Called;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Small stories with known endings, through the whole job.
 *
 * <p>An expectation lists the rows of some streams, and perhaps {@code commands} to run on the output. {@code rules} and
 * {@code jobs} narrow the rows that are compared, and {@code parts} holds several expectations on one replay.
 */
class ScenarioTest {
    private static final List<String> FILES =
            List.of("basics", "corrections", "faults", "sla", "explanations", "drains", "edges");
    private static final Set<String> ANY_ORDER = Set.of("job-stats", "client-status", "job-coverage");
    private static final Set<String> NOT_STREAMS = Set.of("rules", "jobs", "parts", "commands");

    /** Those that are compared if a scenario names none. An outage often breaks a milder rule too. */
    private static final JsonNode USUAL_RULES = Output.json("""
            ["availability", "coverage", "crash-loop", "pending", "batch-failed", "node-down", "device-unhealthy", "source-stale"]
            """);

    private static Stream<JsonNode> scenarios() {
        return FILES.stream()
                .flatMap(file -> Replay.resource("scenarios/" + file + ".jsonl.gz").stream())
                .map(Output::json);
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> shouldEndInTheExpectedRows(@TempDir Path folders) {
        return scenarios()
                .map(scenario -> DynamicTest.dynamicTest(name(scenario), () -> {
                    Path folder = Files.createDirectory(folders.resolve(name(scenario)));
                    Path out = Replay.runIn(
                            folder,
                            texts(scenario.get("input")),
                            scenario.get("settings").asText(),
                            2);
                    Output output = Output.of(out);

                    JsonNode expected = scenario.get("expected");
                    for (JsonNode part : expected.has("parts") ? expected.get("parts") : List.of(expected)) {
                        compare(name(scenario), part, output, stream -> true);
                        if (!part.has("rejects")) {
                            assertThat(output.rows("rejects")).isEmpty();
                        }
                        part.path("commands").forEach(command -> run(command, out));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> shouldEndInThemWhenShuffled() {
        return scenarios()
                .filter(scenario -> scenario.get("expected").path("shuffle").asBoolean(true))
                .filter(scenario -> ANY_ORDER.stream().anyMatch(scenario.get("expected")::has))
                .map(scenario -> DynamicTest.dynamicTest(name(scenario), () -> {
                    for (int seed = 0; seed < 3; seed++) {
                        List<String> lines = History.twiceAndShuffled(texts(scenario.get("input")), seed);
                        Output output =
                                Rig.replay(lines, scenario.get("settings").asText());
                        compare(name(scenario), scenario.get("expected"), output, ANY_ORDER::contains);
                    }
                }));
    }

    private static String name(JsonNode scenario) {
        return scenario.get("name").asText();
    }

    private static List<String> texts(JsonNode list) {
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

    private static void run(JsonNode command, Path out) {
        List<String> args = texts(command.get("args"));
        Called called = Called.command(args.get(0), out, args.stream().skip(1).toArray(String[]::new));

        assertThat(called.exit())
                .as("%s: %s", args, called.out())
                .isEqualTo(command.path("exit").asInt(0));
        if (command.has("prints")) {
            Fit.assertRows(args.toString(), List.of(TextNode.valueOf(called.out())), List.of(command.get("prints")));
        }
        if (command.has("json")) {
            Fit.assertRows(args.toString(), List.of(called.json()), List.of(command.get("json")));
        }
    }
}
