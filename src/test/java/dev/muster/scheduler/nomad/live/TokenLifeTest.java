package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenLifeTest {
    private static final Instant EXPIRY = Instant.parse("2026-03-02T09:00:00.5Z");

    @ParameterizedTest(name = "a life of {0} with {1} left")
    @CsvSource({
        "PT10H, PT1H,",
        "PT10H, PT59M, the Nomad token expires at 2026-03-02T09:00:00Z",
        "P365D, P3D,",
        "P365D, PT71H, the Nomad token expires at 2026-03-02T09:00:00Z"
    })
    void shouldWarnUnderATenthOfTheLifeAndUnderThreeDays(Duration life, Duration left, String risk) {
        assertThat(new TokenLife(EXPIRY.minus(life), EXPIRY).risk(EXPIRY.minus(left)))
                .isEqualTo(risk);
    }
}
