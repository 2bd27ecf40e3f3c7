package dev.muster.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertSettingsTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{renew: 500ms}                                | alerts.renew must be at least 1s",
                "{renew: 8m}                                   | alerts.lease must be at least twice alerts.renew",
                "{lease: 119s}                                 | alerts.lease must be at least twice alerts.renew",
                "{replay: sometimes}                           | alerts.replay must be true or false",
                "{username: a}                                 | alerts.username needs alerts.passwordFile",
                "{passwordFile: p}                             | alerts.passwordFile needs alerts.username",
                "{username: 'a:b', passwordFile: p}            | alerts.username must not hold a colon",
                "{username: a, passwordFile: p, tokenFile: t}  | alerts.tokenFile cannot be used beside",
                "{password: p}                                 | alerts.password is not a setting"
            })
    void shouldRefuseWithThePlaceAndTheCause(String alerts, String message, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("muster.yaml"), "alerts: " + alerts);

        assertThatThrownBy(() -> Settings.read(file, Map.of()))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(message);
    }
}
