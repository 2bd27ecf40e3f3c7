package dev.muster.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.KafkaProgressBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovedOperatorStateTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "never in contact,           -1,     ,       ,       ,       false",
        "in a backlog,               100000, 900000, ,       ,       false",
        "at the end,                 899999, 900000, ,       ,       true",
        "in a backlog of heartbeats, 500000, 500000, 500000, 100000, false",
        "just after a heartbeat,     899999, 900000, 900000, 890000, true"
    })
    void shouldTellWhetherRelease010WasLive(
            String name, long watermark, Long lastHeard, Long heartbeat, Long completeTo, boolean live) {
        KafkaProgress stored = KafkaProgressBuilder.builder()
                .watermark(watermark)
                .lastHeard(lastHeard)
                .heartbeat(heartbeat)
                .completeTo(completeTo)
                .build();

        assertThat(MovedOperatorState.withLiveness(stored).wasLive()).isEqualTo(live);
    }
}
