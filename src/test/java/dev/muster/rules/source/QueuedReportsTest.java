package dev.muster.rules.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import org.junit.jupiter.api.Test;

class QueuedReportsTest {
    private static final long NOW = 3_600_000;

    private final QueuedReports reports = new QueuedReports(new LiveSources(1, Policy.DEFAULTS, NOW));

    private void hear(SourceState state, long now, long watermark) {
        reports.hear(
                SourceStatus.of("kafka:updates", state)
                        .lastHeard(now)
                        .keepsTimes(true)
                        .build(),
                now,
                watermark,
                now);
    }

    @Test
    void shouldNotBeLiveBeforeTheBacklogThatTheReportOvertook() {
        hear(SourceState.LIVE, NOW, 0);

        assertThat(reports.state(NOW - 2, NOW)).isEqualTo(SourceState.CATCHING_UP);
        assertThat(reports.state(NOW - 1, NOW)).isEqualTo(SourceState.LIVE);
    }

    @Test
    void shouldBeLiveWhileTheUpdatesAreALittleBehind() {
        for (long now = NOW; now <= NOW + 60_000; now += 1000) {
            hear(SourceState.LIVE, now, now - 3000);
        }

        assertThat(reports.state(NOW + 57_000, NOW + 60_000)).isEqualTo(SourceState.LIVE);
    }

    @Test
    void shouldBelieveBadNewsAtOnceAndNoOlderGoodNews() {
        hear(SourceState.LIVE, NOW, 0);
        hear(SourceState.STALE, NOW + 1000, 0);

        assertThat(reports.state(NOW + 1000, NOW + 1000)).isEqualTo(SourceState.STALE);
    }
}
