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
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each {@link Scenario} through the whole job. The tests of the rules run theirs in a {@link Rig} too. */
class ScenarioTest {
    private static final Set<String> ANY_ORDER = Set.of("job-stats", "client-status", "job-coverage");

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> shouldEndInTheExpectedRows(@TempDir Path folders) {
        return Scenario.ALL.stream()
                .map(scenario -> DynamicTest.dynamicTest(scenario.name(), () -> {
                    Path folder = Files.createDirectory(folders.resolve(scenario.name()));
                    Path out = Replay.runIn(folder, scenario.input(), scenario.settings(), 2);
                    Output output = Output.of(out);
                    scenario.assertRows(output, stream -> true);
                    for (JsonNode part : scenario.parts()) {
                        if (!part.has("rejects")) {
                            assertThat(output.rows("rejects")).isEmpty();
                        }
                        part.path("commands").forEach(command -> run(command, out));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> shouldEndInThemWhenShuffled() {
        return Scenario.ALL.stream()
                .filter(scenario -> scenario.expected().path("shuffle").asBoolean(true))
                .filter(scenario -> ANY_ORDER.stream().anyMatch(scenario.expected()::has))
                .map(scenario -> DynamicTest.dynamicTest(scenario.name(), () -> {
                    for (int seed = 0; seed < 3; seed++) {
                        List<String> lines = History.twiceAndShuffled(scenario.input(), seed);
                        scenario.assertRows(Rig.replay(lines, scenario.settings()), ANY_ORDER::contains);
                    }
                }));
    }

    private static void run(JsonNode command, Path out) {
        List<String> args = Scenario.texts(command.get("args"));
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
