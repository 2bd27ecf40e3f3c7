package dev.muster.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.Json;
import dev.muster.log.row.RuleSettingsRow;
import dev.muster.rules.Policy;
import dev.muster.rules.SettingsRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverridesTest {
    @TempDir
    Path folder;

    private Policy read(String yaml) throws IOException {
        return Settings.read(Files.writeString(folder.resolve("m.yaml"), yaml), Map.of())
                .policy();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{} | {node: n1} | true",
                "{job: web} | {job: web} | true",
                "{job: 'shop*'} | {job: shop} | true",
                "{job: 's*'} | {job: 'sh*p', group: api} | true",
                "{job: '*'} | {group: api} | true",
                "{namespace: '*'} | {meta: {team: web}} | true",
                "{meta: {team: 'w*'}} | {meta: {team: web, tier: '1'}} | true",
                "{job: shop} | {job: 'shop*'} | false",
                "{job: '*p'} | {job: 'shop*'} | false",
                "{job: '*'} | {node: n1} | false",
                "{job: web, group: api} | {job: web} | false",
                "{namespace: default} | {job: web} | false",
                "{meta: {team: '*'}} | {job: web} | false"
            })
    void shouldTellWhetherAnEarlierOverrideHidesALaterOne(String first, String second, boolean hidden)
            throws IOException {
        Policy policy = read("overrides: [{match: %s}, {match: %s}]".formatted(first, second));

        assertThat(policy.hiddenOverrides()).hasSize(hidden ? 1 : 0);
    }

    @Test
    void shouldSpellTheDefaultsAsTheFileTakesThem() throws IOException {
        RuleSettingsRow defaults = SettingsRows.of(Policy.DEFAULTS).get(0);
        // Whether it is on by default is up to each job, which no value in the file can say.
        assertThat(defaults.rules().get("required").remove("enabled")).isEqualTo("false");

        assertThat(read("rules: " + Json.write(defaults.rules())))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*written")
                .isEqualTo(Policy.DEFAULTS);
    }
}
