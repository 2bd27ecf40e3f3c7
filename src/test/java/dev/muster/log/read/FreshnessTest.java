package dev.muster.log.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.view.Given;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FreshnessTest {
    @ParameterizedTest(name = "{0}, {1} s old, is {2}")
    @CsvSource({
        "LIVE,        30,   LIVE,        'Live: data as of 2026-03-02 10:30:00 UTC, 30s ago'",
        "LIVE,        31,   STALE,       Muster has stopped",
        "LIVE,        -30,  LIVE,        0s ago",
        "LIVE,        -31,  UNKNOWN,     31s ahead of this clock",
        "STALE,       0,    STALE,       lost its source",
        "CATCHING_UP, 0,    CATCHING_UP, Catching up",
        "ENDED,       3725, ENDED,       'Replay, ended at 2026-03-02 10:30:00 UTC, 1h2m ago'",
        ",            0,    UNKNOWN,     does not know"
    })
    void shouldJudgeTheAgeAsWellAsTheState(SourceState state, long age, Freshness.State expected, String text) {
        Freshness freshness = Freshness.judge(
                Given.source(state, Given.END), null, Given.END.plusSeconds(age), Duration.ofSeconds(30));

        assertThat(freshness.state()).isEqualTo(expected);
        assertThat(freshness.text()).contains(text);
        assertThat(freshness.ageSeconds()).isEqualTo(age);
    }

    @Test
    void shouldKnowNothingWithoutATime() {
        SourcesRow refused = SourcesRowBuilder.builder()
                .state(SourceState.LIVE)
                .problem("the token was refused")
                .build();

        assertThat(Freshness.judge(null, null, Given.END, Duration.ZERO).state())
                .isEqualTo(Freshness.State.UNKNOWN);
        assertThat(Freshness.judge(refused, null, Given.END, Duration.ZERO).text())
                .startsWith("Unknown")
                .contains("the token was refused");
    }
}
