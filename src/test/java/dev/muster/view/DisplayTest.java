package dev.muster.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rules.SummaryText;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisplayTest {
    @ParameterizedTest
    @CsvSource({
        "-90000, 0s",
        "0, 0s",
        "59, 59s",
        "60, 1m",
        "3599, 59m59s",
        "3659, 1h",
        "3725, 1h2m",
        "86400, 1d",
        "187300, 2d4h"
    })
    void shouldCutAnAgeToItsTwoLargestUnits(long seconds, String shown) {
        assertThat(SummaryText.age(Duration.ofSeconds(seconds))).isEqualTo(shown);
    }
}
