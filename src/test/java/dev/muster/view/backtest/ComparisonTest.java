package dev.muster.view.backtest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Scope SCOPE = Scope.of(at(1000), at(9000));

    private static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }

    private static ViolationRowBuilder of(String job, long since, long fired, long until) {
        return ViolationRowBuilder.builder()
                .rule(Rule.AVAILABILITY)
                .severity("critical")
                .labels(Map.of())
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
                SCOPE);

        assertThat(result.same()).isEqualTo(1);
        assertThat(result.moved()).map(Comparison.Pair::episode).containsExactly(later);
    }

    @Test
    void shouldMatchOnlyWithinOneSubjectAndOnlyWhatOverlaps() {
        List<ViolationRow> replayed = List.of(episode("b", 2000, 2060, 3000), episode("a", 3001, 3060, 4000));

        Comparison result = Comparison.of(List.of(episode("a", 2000, 2060, 3000)), replayed, SCOPE);

        assertThat(result.added()).isEqualTo(replayed);
        assertThat(result.removed()).hasSize(1);
    }

    @Test
    void shouldRemoveTheLaterPagesThatALongerClearAfterJoins() {
        ViolationRow second = episode("a", 2200, 2260, 2300);

        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 2100), second), List.of(episode("a", 2000, 2060, 2300)), SCOPE);

        assertThat(result.same()).isEqualTo(1);
        assertThat(result.removed()).containsExactly(second);
    }

    @Test
    void shouldNotCallItNoDifferenceWhenAPageBecomesATicket() {
        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 2100)),
                List.of(of("a", 2000, 2060, 2100).severity("warning").build()),
                SCOPE);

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
                SCOPE);

        assertThat(result.moved()).hasSize(1);
        assertThat(result.added()).isEmpty();
        assertThat(result.removed()).isEmpty();
    }

    @Test
    void shouldNotJudgeWhatBeganBeforeAReplayFromASnapshotCouldKnow() {
        Comparison result = Comparison.of(
                List.of(episode("a", 1500, 1560, -1), episode("b", 1900, 2100, 2200)),
                List.of(episode("a", 2500, 2560, -1)),
                SCOPE.from(at(2000), "why"));

        assertThat(result.differs()).isFalse();
        assertThat(result.uncertain()).map(ViolationRow::job).containsExactly("b");
        assertThat(result.unjudged()).containsExactly(new Scope.Unjudged(at(1000), at(2000), "why"));
    }

    @Test
    void shouldNotCallItNoDifferenceWhenAnotherTeamWouldBePaged() {
        Comparison result = Comparison.of(
                List.of(episode("a", 2000, 2060, 2100)),
                List.of(of("a", 2000, 2060, 2100).labels(Map.of("team", "db")).build()),
                SCOPE);

        assertThat(result.regraded()).hasSize(1);
    }

    @Test
    void shouldCountWhatIsOpenThroughThePeriodInOnlyOneRun() {
        Comparison result = Comparison.of(
                List.of(episode("real", 100, 160, -1), episode("both", 100, 160, -1)),
                List.of(
                        episode("replayed", 100, 160, -1),
                        episode("both", 100, 400, -1),
                        episode("over", 100, 160, 999)),
                SCOPE);

        assertThat(result.added()).map(ViolationRow::job).containsExactly("replayed");
        assertThat(result.removed()).map(ViolationRow::job).containsExactly("real");
        assertThat(result.moved()).isEmpty();
    }

    @Test
    void shouldBelieveAReplayedEpisodeFromTheSnapshotOnceItHasOutlastedTheExcuses() {
        Comparison result = Comparison.of(
                List.of(episode("deepens", 5000, 5060, -1)),
                List.of(
                        episode("standing", 1000, 1060, -1),
                        episode("deepens", 1000, 1060, -1),
                        episode("excused", 1000, 1060, 1900)),
                SCOPE.from(at(2000), "why"));

        assertThat(result.added()).map(ViolationRow::job).containsExactly("standing");
        assertThat(result.moved()).map(pair -> pair.episode().job()).containsExactly("deepens");
    }

    @Test
    void shouldJudgeOverdueOnlyOnceTheReplayHasSeenTwoLaunches() {
        ViolationRow early = of("a", 3000, 3600, 4000).rule(Rule.OVERDUE).build();
        ViolationRow late = of("a", 6000, 6600, -1).rule(Rule.OVERDUE).build();

        Comparison result = Comparison.of(
                List.of(early, late), List.of(), SCOPE.withLaunchesSeen(Map.of(new JobId("default", "a"), at(5000))));

        assertThat(result.uncertain()).containsExactly(early);
        assertThat(result.removed()).containsExactly(late);
    }
}
