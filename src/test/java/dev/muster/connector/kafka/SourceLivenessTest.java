package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.source.KafkaProgress;
import java.util.List;
import org.junit.jupiter.api.Test;

class SourceLivenessTest {
    private final SourceLiveness liveness = new SourceLiveness();

    @Test
    void shouldCountTheBrokersAnswersOnlyUntilTheFirstHeartbeat() {
        liveness.contact(9_000);
        assertThat(liveness.lastHeard()).isEqualTo(9_000);
        assertThat(liveness.completeTo()).isNull();

        liveness.heartbeat(1_000, 1_000, 9_100);
        liveness.contact(9_200);
        assertThat(liveness.lastHeard()).isEqualTo(1_000);
        assertThat(liveness.completeTo()).isEqualTo(1_000);

        liveness.message(9_300);
        assertThat(liveness.lastHeard()).isEqualTo(9_300);
        assertThat(liveness.completeTo()).isEqualTo(1_000);
    }

    @Test
    void shouldTrustAHeartbeatOnceTheOtherPartitionsAreReadAsFar() {
        liveness.heartbeat(1_000, 5_000, 5_000);
        liveness.confirm(5_100);
        liveness.heartbeat(2_000, 6_000, 6_000);
        liveness.heartbeat(3_000, 7_000, 7_000);
        liveness.confirm(6_000);
        assertThat(liveness.completeTo()).isEqualTo(1_000);
        liveness.confirm(6_001);
        assertThat(liveness.completeTo()).isEqualTo(2_000);
        liveness.confirm(7_001);
        assertThat(liveness.completeTo()).isEqualTo(3_000);
    }

    @Test
    void shouldLetNoHeartbeatVouchForTheFuture() {
        liveness.heartbeat(99_000, 5_000, 5_000);
        liveness.confirm(50_000);
        assertThat(liveness.completeTo()).isEqualTo(5_000);
    }

    @Test
    void shouldStillExpectHeartbeatsAfterARestore() {
        liveness.restore(new KafkaProgress(List.of(), 0, 0, 2_500L, 2_000L, 1_000L, null), 9_000);
        liveness.contact(9_100);
        assertThat(liveness.lastHeard()).isEqualTo(2_500);
        assertThat(liveness.completeTo()).isEqualTo(1_000);
        liveness.confirm(9_100);
        assertThat(liveness.completeTo()).isEqualTo(2_000);
    }
}
