package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.KafkaProgress;
import java.util.List;
import org.junit.jupiter.api.Test;

class HearingTest {
    private final Hearing hearing = new Hearing();

    @Test
    void shouldCountTheBrokersAnswersOnlyUntilTheFirstHeartbeat() {
        hearing.contact(9_000);
        assertThat(hearing.lastHeard()).isEqualTo(9_000);
        assertThat(hearing.completeTo()).isNull();

        hearing.heartbeat(1_000, 1_000, 9_100);
        hearing.contact(9_200);
        assertThat(hearing.lastHeard()).isEqualTo(1_000);
        assertThat(hearing.completeTo()).isEqualTo(1_000);

        hearing.message(9_300);
        assertThat(hearing.lastHeard()).isEqualTo(9_300);
        assertThat(hearing.completeTo()).isEqualTo(1_000);
    }

    @Test
    void shouldTrustAHeartbeatOnceTheOtherPartitionsAreReadAsFar() {
        hearing.heartbeat(1_000, 5_000, 5_000);
        hearing.confirm(5_100);
        hearing.heartbeat(2_000, 6_000, 6_000);
        hearing.heartbeat(3_000, 7_000, 7_000);
        hearing.confirm(6_000);
        assertThat(hearing.completeTo()).isEqualTo(1_000);
        hearing.confirm(6_001);
        assertThat(hearing.completeTo()).isEqualTo(2_000);
        hearing.confirm(7_001);
        assertThat(hearing.completeTo()).isEqualTo(3_000);
    }

    @Test
    void shouldLetNoHeartbeatVouchForTheFuture() {
        hearing.heartbeat(99_000, 5_000, 5_000);
        hearing.confirm(50_000);
        assertThat(hearing.completeTo()).isEqualTo(5_000);
    }

    @Test
    void shouldStillExpectHeartbeatsAfterARestore() {
        hearing.restore(new KafkaProgress(List.of(), 0, 0, 2_500L, 2_000L, 1_000L), 9_000);
        hearing.contact(9_100);
        assertThat(hearing.lastHeard()).isEqualTo(2_500);
        assertThat(hearing.completeTo()).isEqualTo(1_000);
        hearing.confirm(9_100);
        assertThat(hearing.completeTo()).isEqualTo(2_000);
    }
}
