package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.cli.Main;
import dev.muster.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The manual names the settings, options and metrics that the code has, and no others. */
class DocsTest {
    private static final String REFERENCE = Manual.read(Path.of("conf/muster.yaml"));
    private static final Settings DEFAULTS = Settings.read(null, Map.of());

    @TempDir
    Path folder;

    private Settings read(String yaml) throws IOException {
        return Settings.read(Files.writeString(folder.resolve("m.yaml"), yaml), Map.of());
    }

    /** The keys that a mapping takes, as its refusal of another lists them. */
    private List<String> keys(String path) {
        String refusal =
                catchThrowable(() -> read(yaml(path + "zzzzzzzz", "1"))).getMessage();
        return List.of(refusal.replaceFirst(".* the ones here are ", "").split(", "));
    }

    private static String yaml(String path, String value) {
        String[] steps = path.split("\\.", 2);
        return "{" + steps[0] + ": " + (steps.length == 1 ? value : yaml(steps[1], value)) + "}";
    }

    /** The keys that the reference has under a path, with those that it comments out. */
    private static Set<String> listed(String path) {
        Object whole = new Yaml().load(REFERENCE.replaceAll("(?m)^( *)#(?=\\w)|^( +)#", "$1$2"));
        Stream<JsonNode> parts = Stream.of(new ObjectMapper().<JsonNode>valueToTree(whole));
        for (String step : Manual.find("([\\w-]+)", path)) {
            parts = parts.map(part -> part.path(step))
                    .flatMap(part -> part.isArray() ? part.valueStream() : Stream.of(part));
        }
        return parts.flatMap(JsonNode::propertyStream).map(Map.Entry::getKey).collect(Collectors.toSet());
    }

    /** That its values are the defaults is checked by {@code SettingsTest}. */
    @ParameterizedTest
    @ValueSource(
            strings = {"", "nomad.", "consul.", "alerts.", "kafka.", "meta.", "rules.", "overrides.", "overrides.match."
            })
    void shouldListTheSettings(String path) {
        assertThat(listed(path)).hasSameElementsAs(keys(path));
    }

    @Test
    void shouldListTheKeysOfEachRuleWithTheirDefaults() throws IOException {
        Map<String, String> common = Manual.find("(?m)^#   (\\w+ \\[\\w+)]", REFERENCE).stream()
                .map(pair -> pair.split(" \\[", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

        for (String name : keys("rules.")) {
            String rule = "rules." + name + ".";
            Set<String> own = listed(rule);

            assertThat(Stream.concat(common.keySet().stream(), own.stream())).hasSameElementsAs(keys(rule));
            for (Map.Entry<String, String> entry : common.entrySet()) {
                if (!own.contains(entry.getKey())) {
                    String setting = yaml(rule + entry.getKey(), entry.getValue());
                    assertThat(read(setting))
                            .as(setting)
                            .usingRecursiveComparison()
                            .ignoringFieldsMatchingRegexes(".*written")
                            .isEqualTo(DEFAULTS);
                }
            }
        }
    }

    @Test
    void shouldShowOnlySettingsThatAreAccepted() {
        List<String> known = keys("");

        assertThat(examples("yaml").filter(yaml -> known.contains(yaml.strip().replaceFirst("(?s):.*", ""))))
                .isNotEmpty()
                .allSatisfy(yaml -> assertThatCode(() -> read(yaml)).doesNotThrowAnyException());
    }

    @Test
    void shouldListTheCommands() {
        assertThat(Manual.page("commands.md").names("Command"))
                .hasSameElementsAs(commands().keySet());
    }

    /** Options are promised, and only {@code --help} describes them, so this list keeps one from going unnoticed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            demo        | serve listen password-file output config
            run         | RUN serve listen allow-host password-file stale-after
            check       | RUN
            status      | READ node queue at all stale-after
            explain     | READ node rule all stale-after
            history     | READ node since until stale-after
            report      | READ namespace label exclude since until csv stale-after
            backtest    | from config since all json
            drain-check | READ DRAIN claim
            drain-plan  | READ DRAIN pool datacenter max
            serve       | from config cluster listen allow-host password-file stale-after
            """)
    void shouldDescribeThePromisedOptions(String name, String options) {
        CommandSpec command = commands().get(name).getCommandSpec();
        String promised = options.replace(
                        "RUN", "nomad input output alertmanager cluster format config state parallelism D")
                .replace("READ", "from config password-file cluster json")
                .replace("DRAIN", "paced require-room trust-deployment allow wait timeout allow-stale allow-gaps");

        assertThat(command.options())
                .filteredOn(option -> !option.inherited())
                .map(option -> option.longestName().replaceFirst("^-+", ""))
                .containsExactlyInAnyOrder(promised.split(" "));
        assertThat(command.args()).allSatisfy(argument -> {
            assertThat(argument.hidden()).isFalse();
            assertThat(String.join(" ", argument.description())).endsWith(".");
        });
    }

    @Test
    void shouldShowOnlyCallsThatAreUnderstood() {
        Stream<String> help = commands().values().stream().map(CommandLine::getUsageMessage);
        String shown = Stream.concat(examples("sh"), help).collect(Collectors.joining("\n"));

        assertThat(Manual.find("(?m)(?:scripts/|^  )muster ([^#|<>;&\n]+)", shown.replace("\\\n", " ")))
                .isNotEmpty()
                .allSatisfy(call -> assertThatCode(() -> new CommandLine(Main.class)
                                .parseArgs(call.strip().split(" +")))
                        .doesNotThrowAnyException());
    }

    private static Map<String, CommandLine> commands() {
        return new CommandLine(Main.class).getSubcommands();
    }

    private static Stream<String> examples(String language) {
        return Manual.pages().stream().flatMap(page -> new Manual(Manual.read(page)).examples(language).stream());
    }

    @Test
    void shouldListThePrometheusMetrics() throws ClassNotFoundException {
        Object[] metrics = Class.forName("dev.muster.view.metrics.Metric").getEnumConstants();

        assertThat(Manual.page("commands.md").names("Metric"))
                .hasSameElementsAs(Arrays.stream(metrics).map(Object::toString).toList());
    }

    @Test
    void shouldListTheFlinkMetrics() {
        String code = Manual.files("src/main/java", ".java").stream()
                .map(Manual::read)
                .collect(Collectors.joining());
        Stream<String> listed = Manual.page("operations.md").names("Metric").stream();

        assertThat(listed.map(name -> name.replaceFirst(".*\\.", "")))
                .hasSameElementsAs(Manual.find("\\.(?:counter|gauge)\\(\\s*\"(\\w+)\"", code));
    }

    @Test
    void shouldLinkOnlyToFilesAndHeadingsThatExist() {
        for (Path page : Manual.pages()) {
            for (String link : Manual.find("]\\((?!https?:)([^)]+)\\)", Manual.read(page))) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);

                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length == 2) {
                    assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
                }
            }
        }
    }

    private static Stream<String> anchors(Path page) {
        return Manual.find("(?m)^#+ (.+)", Manual.read(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'));
    }
}
