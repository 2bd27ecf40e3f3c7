package dev.muster.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.scheduler.LineDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FutureTimeFormatsTest {
    private static final Instant NOW = Instant.parse("2001-01-01T00:00:00Z");

    @ParameterizedTest
    @ValueSource(strings = {"muster", "nomad", "aurora", "armada", "peloton"})
    void shouldCorrectTheTimesOfEveryFormatAndLoseNoUpdate(String format) {
        LineDecoder decoder = new LineDecoder(format);
        for (String line : Samples.of(format)) {
            byte[] message = line.getBytes(StandardCharsets.UTF_8);
            Decoded plain = decoder.decode(message, null);

            Decoded corrected = decoder.decode(message, null, new FutureTime(NOW, NOW));

            assertThat(corrected.newest()).as(line).isEqualTo(plain.newest() == null ? null : NOW);
            assertThat(corrected.updates()).hasSameSizeAs(plain.updates());
        }
    }
}
