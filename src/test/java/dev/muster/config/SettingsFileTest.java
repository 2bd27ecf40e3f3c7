package dev.muster.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings files as editors, shells and templates write them. */
class SettingsFileTest {
    private static final String CLEAN = """
            cluster: zürich
            delivery: exactly-once
            format: nomad
            parallelism: 2
            retention: 2h
            alerts:
              replay: true
              caCert: /ca.pem
            rules:
              availability: {maxUnavailable: none}
            """;
    private static final String JSON = """
            {
            \t"cluster": "z\\u00fcrich", "delivery":"exactly-once", "format": "nomad", "parallelism": 2.0,
            \t"retention": "2h", "state": null, "alerts": {"replay":true, "caCert": "\\/ca.pem"},
            \t"rules": {"availability": {"maxUnavailable": "none"}}
            }""";

    @TempDir
    Path folder;

    private Settings read(byte[] content) throws IOException {
        return Settings.read(Files.write(folder.resolve("m.yaml"), content), Map.of());
    }

    private Settings read(String content) throws IOException {
        return read(content.getBytes(UTF_8));
    }

    static Stream<Arguments> ordinaryFiles() {
        String windows = "\ufeff" + CLEAN.replace("\n", "\r\n");
        return Stream.of(
                argumentSet("byte order mark and CRLF", windows.getBytes(UTF_8)),
                argumentSet("UTF-16LE", windows.getBytes(UTF_16LE)),
                argumentSet("UTF-16BE", windows.getBytes(UTF_16BE)),
                argumentSet("no final newline", CLEAN.strip().getBytes(UTF_8)),
                argumentSet("document markers", ("---\n" + CLEAN + "---\n").getBytes(UTF_8)),
                argumentSet("JSON with tabs", JSON.getBytes(UTF_8)),
                argumentSet("JSON from PowerShell", ("\ufeff" + JSON).getBytes(UTF_16LE)),
                argumentSet(
                        "quoted values",
                        CLEAN.replaceAll("(?m): ([^{}\n]+)$", ": '$1'").getBytes(UTF_8)),
                argumentSet(
                        "block scalar", CLEAN.replace("zürich", ">\n  zürich").getBytes(UTF_8)),
                argumentSet(
                        "letter case",
                        CLEAN.replace("exactly-once", "EXACTLY_ONCE")
                                .replace("nomad", "Nomad")
                                .replace("true", "True")
                                .replace("none", "None")
                                .replace("2h", "2H")
                                .getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("ordinaryFiles")
    void shouldGiveTheCleanFilesSettings(byte[] content) throws IOException {
        assertThat(read(content)).isEqualTo(read(CLEAN)).isNotEqualTo(read(""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\ufeff", "\r\n", "# nothing yet", "---\n", "{}", "rules:\noverrides:\n"})
    void shouldGiveTheDefaultsForAFileThatSaysNothing(String content) throws IOException {
        assertThat(read(content)).isEqualTo(Settings.read(null, Map.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"010", "1.10", "no", "1e3", "0x1F", "12:30", "2026-03-02"})
    void shouldKeepANameThatLooksLikeAnotherType(String name) throws IOException {
        assertThat(read("cluster: " + name).cluster()).isEqualTo(name);
    }

    @Test
    void shouldFollowAliasesAndMergeKeys() throws IOException {
        assertThat(read("""
                rules:
                  coverage: &loud {severity: &page critical, for: 1s}
                  pending: {<<: *loud, for: 2s}
                  node-down: {severity: *page}
                """)).isEqualTo(read("""
                rules:
                  coverage: {severity: critical, for: 1s}
                  pending: {severity: critical, for: 2s}
                  node-down: {severity: critical}
                """));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "nomad:~\trelist: 1m | 2: not valid YAML: it has a tab; use spaces",
                "nomad:~  relist: 1m~  relist: 2m | 3: nomad.relist is given twice",
                "nomad:~\u00a0\u00a0relist: 1m | 2: \u00a0\u00a0relist is not a setting; it holds a no-break space",
                "nomad:~  relist: 1m~ url: x | 3: not valid YAML: check the indentation",
                "cluster: a~---~cluster: b | 3: a second document starts here",
                "overrides:~- match: {job: *-web} | 2: not valid YAML: put a value that starts with * in quotes",
                "overrides:~- match: {}~- labels: {a: b} | 3: overrides[1].match is missing",
                "state: \"C:\\muster\" | 1: not valid YAML: put a value with a backslash in single quotes",
                "#~{{ settings }} | 2: {...} is not a key",
                "rules: &r {<<: *r} | 1: an alias stands inside its own anchor",
                "rules: &r {<<: [{<<: *r}]} | 1: an alias stands inside its own anchor",
                "cluster:\u00a0a~format: auto | 2: not valid YAML: the file has no-break spaces",
                "```yaml~cluster: a | 1: not valid YAML: remove the backticks",
                "retention=1h | 1: must be a mapping of settings"
            })
    void shouldNameTheLineAndTheCause(String lines, String complaint) {
        assertThatThrownBy(() -> read(lines.replace('~', '\n')))
                .isInstanceOf(BadSetting.class)
                .hasMessageStartingWith(folder.resolve("m.yaml") + ":" + complaint);
    }

    @Test
    void shouldNotGuessAnEncoding() {
        assertThatThrownBy(() -> read(CLEAN.getBytes(ISO_8859_1))).hasMessageEndingWith("save it as UTF-8");
    }
}
