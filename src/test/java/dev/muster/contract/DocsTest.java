package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.cli.Main;
import dev.muster.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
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
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The manual names the settings, options and metrics that the code has, and no others. */
class DocsTest {
    private static final Manual SETTINGS = Manual.page("settings.md");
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

    @Test
    void shouldListTheSettings() {
        Set<String> listed = new HashSet<>(SETTINGS.names("Key"));
        SETTINGS.rows("Option").forEach(row -> listed.addAll(Manual.find("`(\\w+)", row.get(1))));

        assertThat(listed).hasSameElementsAs(keys(""));
        assertThat(Manual.page("nomad.md").names("Setting").stream().filter(name -> !name.startsWith("--")))
                .hasSameElementsAs(keys("nomad.").stream().map("nomad."::concat).toList());
        assertThat(Manual.page("checks.md").names("Setting"))
                .hasSameElementsAs(
                        keys("consul.").stream().map("consul."::concat).toList());
        assertThat(Manual.page("alerts.md").names("Key under `alerts`")).hasSameElementsAs(keys("alerts."));
        assertThat(Manual.find("(\\w+)", Manual.page("kafka.md").text())).containsAll(keys("kafka."));
        assertThat(SETTINGS.section("`overrides`").codeWords())
                .containsAll(keys("overrides."))
                .containsAll(keys("overrides.match."));
        assertThat(Manual.find("(\\w+)", Manual.read(Path.of("conf/muster.yaml"))))
                .containsAll(Stream.of("", "nomad.", "alerts.", "kafka.")
                        .flatMap(path -> keys(path).stream())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"settings.md, Key, ''", "nomad.md, Setting, ''", "alerts.md, Key under `alerts`, alerts."})
    void shouldGiveTheDefaults(String page, String table, String prefix) throws IOException {
        List<List<String>> rows = Manual.page(page).rows(table).stream()
                .filter(row -> row.get(1).matches(" `[a-z0-9-]+` "))
                .toList();

        assertThat(rows).isNotEmpty();
        for (List<String> row : rows) {
            String setting = yaml(prefix + plain(row.get(0)), plain(row.get(1)));
            assertThat(read(setting)).as(setting).isEqualTo(DEFAULTS);
        }
    }

    @Test
    void shouldListTheRulesWithTheirKeysAndDefaults() throws IOException {
        String keyAndDefault = "`(\\w+` \\(`[^`]+)`\\)";
        Manual section = SETTINGS.section("`rules`");
        String common = section.text().substring(0, section.text().indexOf('|'));

        assertThat(section.names("Rule")).hasSameElementsAs(keys("rules."));
        for (List<String> row : section.rows("Rule")) {
            String rule = "rules." + plain(row.get(0)) + ".";
            Map<String, String> defaults = new HashMap<>(Map.of("for", plain(row.get(1))));
            Manual.find(keyAndDefault, common + row.get(2))
                    .forEach(pair -> defaults.put(pair.replaceFirst("`.*", ""), pair.replaceFirst(".*`", "")));

            List<String> unset = List.copyOf(Manual.find("`(\\w+)` \\(not set\\)", row.get(2)));
            unset.forEach(defaults::remove);

            assertThat(Stream.concat(defaults.keySet().stream(), unset.stream()))
                    .hasSameElementsAs(keys(rule));
            for (Map.Entry<String, String> entry : defaults.entrySet()) {
                String setting = yaml(rule + entry.getKey(), entry.getValue());
                assertThat(read(setting))
                        .as(setting)
                        .usingRecursiveComparison()
                        .ignoringFieldsMatchingRegexes(".*written")
                        .isEqualTo(DEFAULTS);
            }
        }
    }

    private static String plain(String cell) {
        return cell.replace("`", "").strip();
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
        assertThat(SETTINGS.names("Command")).hasSameElementsAs(commands().keySet());
    }

    @ParameterizedTest
    @CsvSource({
        "demo, settings.md, `demo`",
        "run, settings.md, `run`",
        "status, status.md, ''",
        "explain, explain.md, ''",
        "report, report.md, ''",
        "history, history.md, ''",
        "drain-check, drain-check.md, Drain check",
        "drain-check drain-plan, drain-check.md, ''",
        "serve, serve.md, ''"
    })
    void shouldListTheOptions(String names, String page, String section) {
        Manual part = section.isEmpty() ? Manual.page(page) : Manual.page(page).section(section);

        assertThat(Manual.find("(?<!\\S)(-[\\w-]+)", String.join(" ", part.names("Option"))))
                .hasSameElementsAs(Stream.of(names.split(" "))
                        .flatMap(name -> commands().get(name).getCommandSpec().options().stream())
                        .filter(option -> !option.inherited())
                        .map(OptionSpec::longestName)
                        .toList());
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

        assertThat(Manual.page("serve.md").names("Metric"))
                .hasSameElementsAs(Arrays.stream(metrics).map(Object::toString).toList());
    }

    @Test
    void shouldListTheFlinkMetrics() {
        String code = Manual.files("src/main/java", ".java").stream()
                .map(Manual::read)
                .collect(Collectors.joining());
        Stream<String> listed = Stream.concat(
                Manual.page("operations.md").names("Metric").stream().filter(name -> name.startsWith("muster.")),
                Manual.page("alerts.md").names("Metric").stream());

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
