package dev.muster.rules.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.violation.Violation;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The {@code sources} row and {@code source-stale}. Times are seconds, and the run starts at 1000. */
class LiveSourcesTest {
    private final RecordingContext notes = new RecordingContext();
    private final Completeness completeness = new Completeness();
    private LiveSources sources = new LiveSources(1, Policy.DEFAULTS, 1_000_000);
    private FreshnessState state = FreshnessState.INITIAL;

    private void hear(String source, SourceState said, long second, Long heardSecond, Long completeToSecond) {
        SourceStatus sourceStatus = SourceStatus.of(source, said)
                .lastHeard(millis(heardSecond))
                .completeTo(millis(completeToSecond))
                .problem(said == SourceState.STALE ? "refused" : null)
                .build();
        sources.hear(sourceStatus, second * 1000);
        completeness.hear(sourceStatus, second * 1000);
    }

    private SourcesRow judge(long second, Long watermarkSecond) {
        notes.rows.clear();
        state = sources.judge(
                state,
                watermarkSecond == null ? null : completeness.at(watermarkSecond * 1000),
                notes.at(second * 1000));
        return (SourcesRow) notes.rows.get(0);
    }

    private static Long millis(Long seconds) {
        return seconds == null ? null : seconds * 1000;
    }

    @Test
    void shouldFireWhenNothingIsHeardFromTheStartAndResolveOnContact() {
        hear("nomad", SourceState.STALE, 1089, null, null);
        judge(1089, null);
        assertThat(notes.violations).isEmpty();

        judge(1090, null);
        hear("nomad", SourceState.LIVE, 1100, 1100L, null);
        assertThat(judge(1100, 1100L).state()).isEqualTo(SourceState.LIVE);
        judge(1130, 1100L);

        assertThat(notes.violations)
                .extracting(Violation::since, Violation::firedAt, Violation::until)
                .containsExactly(tuple(1_000_000L, 1_090_000L, null), tuple(1_000_000L, 1_090_000L, 1_100_000L));
        assertThat(notes.violations.get(0).finding().summary())
                .isEqualTo(
                        "Nothing has been heard from nomad since 1970-01-01 00:16:40 UTC, so Muster's other answers are out of date: refused.");
    }

    @Test
    void shouldNotBlameTheSourceForTheTimeThatMusterWasStopped() {
        state = new FreshnessState(10_000L, 10_000L, 0, null, null);
        hear("nomad", SourceState.CATCHING_UP, 1001, null, null);

        assertThat(judge(1001, null))
                .isEqualTo(new SourcesRow(
                        SourceState.CATCHING_UP,
                        Instant.ofEpochSecond(10),
                        0,
                        Instant.ofEpochSecond(10),
                        null,
                        null,
                        null,
                        null));
        assertThat(notes.violations).isEmpty();
    }

    @Test
    void shouldNotResolveBecauseMusterRestarts() {
        judge(1090, null);
        sources = new LiveSources(1, Policy.DEFAULTS, 2_000_000);

        judge(2001, null);
        assertThat(judge(2060, null).state()).isEqualTo(SourceState.STALE);
        assertThat(notes.violations).singleElement().matches(Violation::firing);
    }

    @Test
    void shouldBeOnlyAsFreshAsTheWorstSource() {
        sources = new LiveSources(2, Policy.DEFAULTS, 1_000_000);
        hear("nomad", SourceState.LIVE, 1001, 1001L, null);
        assertThat(judge(1001, 1001L))
                .extracting(SourcesRow::state, SourcesRow::asOf)
                .containsExactly(SourceState.CATCHING_UP, null);

        hear("kafka", SourceState.STALE, 1002, 1000L, null);
        assertThat(judge(1002, 1001L))
                .extracting(SourcesRow::state, SourcesRow::problem)
                .containsExactly(SourceState.STALE, "kafka: refused");
    }

    @Test
    void shouldVouchForATimeOnlyOnceTheUpdatesBeforeItsPulseHavePassed() {
        hear("nomad", SourceState.LIVE, 1005, 1005L, 1003L);

        assertThat(judge(1005, 1004L).asOf()).isNull();
        assertThat(judge(1006, 1005L).asOf()).isEqualTo(Instant.ofEpochSecond(1003));
    }
}
