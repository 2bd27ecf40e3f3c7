package dev.muster.view.backtest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Period PERIOD = new Period(at(1000), at(9000), Instant.EPOCH, List.of());

    private static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }

    private static ViolationRowBuilder of(String job, long since, long fired, long until) {
        return ViolationRowBuilder.builder()
                .rule(Rule.AVAILABILITY)
                .severity("critical")
                .namespace("default")
                .job(job)
                .since(at(since))
                .firedAt(at(fired))
                .until(until < 0 ? null : at(until));
    }

    private static ViolationRow episode(String job, long since, long fired, long until) {
        return of(job, since, fired, until).build();
    }

    @Test
    void shouldCallAnEpisodeMovedOnlyBeyondFiveSeconds() {
        ViolationRow later = episode("b", 2000, 2066, -1);

        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 3000), episode("b", 2000, 2060, -1)),
                List.of(episode("a", 2000, 2055, 3000), later),
                PERIOD);

        assertThat(result.same()).isEqualTo(1);
        assertThat(result.moved()).map(Comparison.Pair::episode).containsExactly(later);
    }

    @Test
    void shouldMatchOnlyWithinOneSubjectAndOnlyWhatOverlaps() {
        List<ViolationRow> replayed = List.of(episode("b", 2000, 2060, 3000), episode("a", 3001, 3060, 4000));

        Comparison result = Comparison.of(List.of(episode("a", 2000, 2060, 3000)), replayed, PERIOD);

        assertThat(result.added()).isEqualTo(replayed);
        assertThat(result.removed()).hasSize(1);
    }

    @Test
    void shouldRemoveTheLaterPagesThatALongerClearAfterJoins() {
        ViolationRow second = episode("a", 2200, 2260, 2300);

        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 2100), second), List.of(episode("a", 2000, 2060, 2300)), PERIOD);

        assertThat(result.same()).isEqualTo(1);
        assertThat(result.removed()).containsExactly(second);
    }

    @Test
    void shouldNotCallItNoDifferenceWhenAPageBecomesATicket() {
        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 2100)),
                List.of(of("a", 2000, 2060, 2100).severity("warning").build()),
                PERIOD);

        assertThat(result.regraded()).hasSize(1);
        assertThat(result.differs()).isTrue();
    }

    @Test
    void shouldFollowAnEpisodeThatMovesIntoThePeriodAndLeaveOutThoseBeyondIt() {
        Comparison result = Comparison.of(
                List.of(
                        episode("before", 100, 160, 200),
                        episode("into", 900, 960, 2000),
                        episode("after", 8990, 9050, -1),
                        of("wall", 2000, 2090, -1).rule(Rule.SOURCE_STALE).build()),
                List.of(episode("into", 900, 1200, 2000)),
                PERIOD);

        assertThat(result.moved()).hasSize(1);
        assertThat(result.added()).isEmpty();
        assertThat(result.removed()).isEmpty();
    }

    @Test
    void shouldNotJudgeWhatBeganBeforeAReplayFromASnapshotCouldKnow() {
        Comparison result = Comparison.of(
                List.of(episode("a", 1500, 1560, -1), episode("b", 1900, 2100, 2200)),
                List.of(episode("a", 2500, 2560, -1)),
                PERIOD.from(at(2000), "why"));

        assertThat(result.differs()).isFalse();
        assertThat(result.unjudged()).containsExactly(new Period.Unjudged(at(1000), at(2000), "why"));
    }
}
