package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.connector.kafka.ReaderReport.Heartbeat;
import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.state.source.KafkaProgressBuilder;
import org.junit.jupiter.api.Test;

class SourceLivenessTest {
    private SourceLiveness liveness = new SourceLiveness();
    private long gaps;

    private SourceStatus status() {
        return liveness.describe(SourceStatus.of("kafka:updates", SourceState.LIVE), gaps)
                .build();
    }

    private void message(long time) {
        liveness.hear(ReaderReportBuilder.builder()
                .lastUpdate(time)
                .aliveAt(time)
                .lastArrival(time)
                .build());
    }

    private void hear(Heartbeat heartbeat) {
        liveness.hear(ReaderReportBuilder.builder().heartbeat(heartbeat).build());
    }

    private void heartbeat(long time, long readAt) {
        hear(new Heartbeat(time, time, readAt, 0));
    }

    private void resent(long time) {
        hear(new Heartbeat(0, 0, time, time));
    }

    private void lose(long until) {
        gaps++;
        liveness.hear(ReaderReportBuilder.builder().lostUntil(until).build());
    }

    private void restart(long now) {
        SourceLiveness restored = new SourceLiveness();
        restored.restore(liveness.snapshot().build(), now);
        liveness = restored;
    }

    @Test
    void shouldCountTheBrokersAnswersOnlyUntilTheFirstHeartbeat() {
        liveness.contact(9_000);
        assertThat(status().lastHeard()).isEqualTo(9_000);
        assertThat(status().completeTo()).isNull();
        assertThat(liveness.clockLimit()).isEqualTo(Long.MAX_VALUE);

        heartbeat(1_000, 9_100);
        liveness.contact(9_200);
        assertThat(status().lastHeard()).isEqualTo(1_000);
        assertThat(status().completeTo()).isEqualTo(1_000);
        assertThat(liveness.clockLimit()).isEqualTo(1_000);

        message(9_300);
        assertThat(status().lastHeard()).isEqualTo(9_300);
        assertThat(status().completeTo()).isEqualTo(1_000);
        assertThat(liveness.clockLimit()).isEqualTo(9_300);
    }

    @Test
    void shouldGiveTheLastMessageOfASenderWithoutHeartbeatsAlsoAfterARestore() {
        assertThat(status().lastMessage()).isZero();
        message(4_000);
        restart(9_000);
        liveness.contact(9_100);
        assertThat(status().lastMessage()).isEqualTo(4_000);

        heartbeat(9_200, 9_200);
        assertThat(status().lastMessage()).isNull();
    }

    @Test
    void shouldTakeNeitherAStuckHeartbeatNorALateUpdateForASignOfLife() {
        heartbeat(1_000, 1_000);

        hear(new Heartbeat(1_000, 9_000, 9_000, 0));
        liveness.hear(
                ReaderReportBuilder.builder().lastUpdate(9_100).aliveAt(2_000).build());

        assertThat(status().lastHeard()).isEqualTo(2_000);
        assertThat(liveness.clockLimit()).isEqualTo(9_100);
    }

    @Test
    void shouldExpectNoHeartbeatsOfASenderThatHasOnlyDeclaredAResend() {
        lose(1_000);
        resent(2_000);
        restart(3_000);
        liveness.contact(3_100);
        liveness.confirm(3_100);

        assertThat(status())
                .extracting(SourceStatus::incomplete, SourceStatus::lastHeard, SourceStatus::completeTo)
                .containsExactly(false, 3_100L, null);
        assertThat(liveness.clockLimit()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void shouldTrustAHeartbeatOnceTheOtherPartitionsAreReadAsFar() {
        heartbeat(1_000, 5_000);
        liveness.confirm(5_100);
        heartbeat(2_000, 6_000);
        heartbeat(3_000, 7_000);

        liveness.confirm(6_000);
        assertThat(status().completeTo()).isEqualTo(1_000);
        liveness.confirm(6_001);
        assertThat(status().completeTo()).isEqualTo(2_000);
        liveness.confirm(7_001);
        assertThat(status().completeTo()).isEqualTo(3_000);
    }

    @Test
    void shouldStillExpectHeartbeatsAfterARestore() {
        liveness.restore(
                KafkaProgressBuilder.builder()
                        .lastHeard(2_500L)
                        .heartbeat(2_000L)
                        .completeTo(1_000L)
                        .build(),
                9_000);

        liveness.contact(9_100);
        assertThat(status().lastHeard()).isEqualTo(2_500);
        assertThat(status().completeTo()).isEqualTo(1_000);

        liveness.confirm(9_100);
        assertThat(status().completeTo()).isEqualTo(2_000);
    }

    @Test
    void shouldTakeALossForMadeGoodOnceAllThatWasSentAgainIsRead() {
        lose(2_000);
        heartbeat(3_000, 3_000);
        liveness.confirm(3_100);
        assertThat(status().incomplete()).isTrue();

        resent(4_000);
        heartbeat(5_000, 5_000);
        assertThat(status().incomplete()).isTrue();

        restart(6_000);
        assertThat(status().incomplete()).isTrue();
        liveness.confirm(6_100);
        assertThat(status().incomplete()).isFalse();
        restart(7_000);
        assertThat(status().incomplete()).isFalse();
    }

    @Test
    void shouldNotLetAnEarlierResendMakeALossGood() {
        resent(1_000);
        liveness.confirm(1_100);
        lose(2_000);
        restart(3_000);
        liveness.confirm(3_100);

        assertThat(status().incomplete()).isTrue();
    }
}
