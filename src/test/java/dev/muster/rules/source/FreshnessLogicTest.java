package dev.muster.rules.source;

import static dev.muster.log.row.SourceState.CATCHING_UP;
import static dev.muster.log.row.SourceState.LIVE;
import static dev.muster.log.row.SourceState.STALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.SourceStatusBuilder;
import dev.muster.input.update.Trust;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.FreshnessStateBuilder;
import dev.muster.state.source.TrustSpan;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The account of trust, as the {@code sources} row, the rules and the spans show it. Times are seconds of the run. */
class FreshnessLogicTest {
    private static final long START = 10_000;

    private final RecordingContext notes = new RecordingContext();
    private long ticked;
    private final List<TrustSpan> spans = new ArrayList<>();
    private FreshnessLogic logic = new FreshnessLogic(1, Policy.DEFAULTS, FreshnessState.INITIAL, millis(0));

    private static long millis(long second) {
        return (START + second) * 1000;
    }

    private static Instant instant(long second) {
        return Instant.ofEpochMilli(millis(second));
    }

    private static SourceStatusBuilder status(String source, SourceState state, long heard) {
        return SourceStatus.of(source, state).lastHeard(millis(heard)).problem(state == STALE ? "refused" : null);
    }

    private void hear(SourceStatusBuilder status, long watermark, long second) {
        logic.hear(status.build(), millis(watermark) + 1, millis(second), spans::add);
    }

    private void watermark(long second) {
        logic.advance(millis(second), spans::add);
    }

    /** Ticks on to a second, as the operator does. */
    private SourcesRow judge(long second) {
        while (++ticked < second) {
            var unused = logic.trust(millis(ticked));
        }
        ticked = second;
        notes.rows.clear();
        logic.judge(logic.trust(millis(second)), notes.at(millis(second)));
        return (SourcesRow) notes.rows.get(0);
    }

    /** The only source is live in each of these seconds. Gives the last row. */
    private SourcesRow live(long from, long to, UnaryOperator<SourceStatusBuilder> detail) {
        for (long second = from; ; second++) {
            watermark(second);
            hear(detail.apply(status("source", LIVE, second)), second, second);
            SourcesRow row = judge(second);
            if (second == to) {
                return row;
            }
        }
    }

    private void restart(int sources, long second) {
        ticked = second;
        logic = new FreshnessLogic(sources, Policy.DEFAULTS, logic.snapshot(), millis(second));
    }

    @Test
    void shouldFireWhenNothingIsHeardFromTheStartAndResolveOnContact() {
        hear(SourceStatus.of("source", STALE).problem("refused"), 0, 89);
        judge(89);
        assertThat(notes.violations).isEmpty();

        judge(90);
        judge(99);
        assertThat(live(100, 100, status -> status).state()).isEqualTo(LIVE);
        live(101, 130, status -> status);

        assertThat(notes.violations)
                .extracting(Violation::since, Violation::firedAt, Violation::until)
                .containsExactly(tuple(millis(0), millis(90), null), tuple(millis(0), millis(90), millis(100)));
        assertThat(notes.violations.get(0).finding().summary())
                .isEqualTo("Muster has had no current data from source since 1970-01-01 02:46:40 UTC, so new alerts are"
                        + " withheld and its other answers are out of date: refused.");
    }

    @Test
    void shouldNotBlameTheSourceForTheTimeThatMusterWasStopped() {
        FreshnessState old = FreshnessStateBuilder.builder(FreshnessState.INITIAL)
                .lastHeard(millis(-5000))
                .asOf(millis(-5000))
                .build();
        logic = new FreshnessLogic(1, Policy.DEFAULTS, old, millis(0));
        hear(SourceStatus.of("nomad", CATCHING_UP), -5000, 1);

        assertThat(judge(1))
                .isEqualTo(SourcesRowBuilder.builder()
                        .state(CATCHING_UP)
                        .lastHeard(instant(-5000))
                        .asOf(instant(-5000))
                        .problem("nomad: its first reading is not finished")
                        .build());
        assertThat(notes.violations).isEmpty();
    }

    @Test
    void shouldNotBeginTheWaitAnewOrResolveBecauseMusterRestarts() {
        judge(60);
        restart(1, 1000);
        judge(1029);
        assertThat(notes.violations).isEmpty();
        judge(1030);

        restart(1, 2000);
        hear(status("nomad", CATCHING_UP, 2001).gainedAt(millis(2001)), 0, 2001);
        judge(2001);

        assertThat(judge(2060).state()).isEqualTo(STALE);
        assertThat(notes.violations).singleElement().matches(Violation::firing);
    }

    @Test
    void shouldNotBlameTheSourceForTheTimeThatMusterWasFrozen() {
        live(0, 10, status -> status);
        ticked = 610;
        assertThat(judge(610).state()).isNotEqualTo(LIVE);

        assertThat(live(611, 611, status -> status).state()).isEqualTo(LIVE);
        assertThat(notes.violations).isEmpty();
    }

    @Test
    void shouldTakeViolationsForHistoryFromAPauseOfTheClockUntilTheNextReportHasArrived() {
        live(0, 10, status -> status);
        for (long second = 11; second <= 80; second++) {
            hear(status("source", LIVE, 10), 10, second);
            assertThat(logic.trust(millis(second)).currentAt() == null).isEqualTo(second > 25);
        }

        watermark(81);
        assertThat(logic.trust(millis(81)).currentAt()).isNull();
        hear(status("source", LIVE, 81), 81, 81);
        assertThat(logic.trust(millis(81)).currentAt()).isEqualTo(millis(81));
    }

    /** As with senders whose transactions overlap. */
    @Test
    void shouldPassViolationsOnAndNotFireIfTheClockMovesInHopsHalfAMinuteBehind() {
        int open = 0;
        for (long second = 0; second < 600; second++) {
            long clock = second - second % 30 - 15;
            watermark(clock);
            hear(status("source", CATCHING_UP, second), clock, second);
            judge(second);
            open += second % 30 == 1 && logic.trust(millis(second)).currentAt() != null ? 1 : 0;
        }

        assertThat(open).as("the hops after the first minute").isEqualTo(18);
        assertThat(notes.violations).isEmpty();
    }

    @Test
    void shouldNotTrustTheBacklogOfASenderThatWasSilentBeforeARestart() {
        live(0, 10, status -> status);
        hear(status("source", LIVE, 10), 10, 100);
        restart(1, 200);
        spans.clear();
        hear(status("source", CATCHING_UP, 10).keepsTimes(true), 10, 200);
        live(201, 201, status -> status);

        assertThat(spans).extracting(span -> span.until() > span.from()).containsExactly(false, true);
    }

    @Test
    void shouldBeOnlyAsFreshAsTheWorstSource() {
        restart(2, 0);
        watermark(1);
        hear(status("nomad", LIVE, 1), 1, 1);
        assertThat(judge(1)).extracting(SourcesRow::state, SourcesRow::asOf).containsExactly(CATCHING_UP, null);

        hear(status("kafka", STALE, 0), 1, 2);
        assertThat(judge(2))
                .extracting(SourcesRow::state, SourcesRow::problem)
                .containsExactly(STALE, "kafka: refused");
    }

    @Test
    void shouldVouchForNothingUntilTheUpdatesBeforeAReportHavePassed() {
        watermark(4);
        hear(status("nomad", LIVE, 5).completeTo(millis(3)), 5, 5);
        Trust trust = logic.trust(millis(5));
        assertThat(judge(5)).extracting(SourcesRow::state, SourcesRow::asOf).containsExactly(CATCHING_UP, null);
        assertThat(trust.isCompleteAt(millis(4), millis(5))).isFalse();
        assertThat(trust.isCompleteAt(millis(5), millis(5))).isTrue();
        assertThat(trust.isCompleteAt(millis(5), millis(16))).isFalse();

        hear(status("nomad", LIVE, 6).completeTo(millis(6)), 6, 6);
        watermark(5);
        assertThat(judge(6)).extracting(SourcesRow::state, SourcesRow::asOf).containsExactly(LIVE, instant(3));
    }

    @Test
    void shouldDoubtASenderWithoutHeartbeatsAfterForAndCallItStaleAfterItsSilence() {
        UnaryOperator<SourceStatusBuilder> silent = status -> status.lastMessage(millis(10));
        assertThat(live(10, 100, silent).quiet()).isNull();
        assertThat(live(101, 101, silent).quiet()).containsExactly("source");

        restart(1, 3000);
        assertThat(live(3000, 3609, silent).state()).isEqualTo(LIVE);
        assertThat(notes.violations).isEmpty();

        assertThat(live(3610, 3610, silent).state()).isEqualTo(STALE);
        assertThat(notes.violations)
                .singleElement()
                .matches(fired -> fired.finding().summary().contains("sends no heartbeats"));
    }

    @Test
    void shouldStayLiveButAllowNoDisruptionUntilALossIsMadeGood() {
        SourcesRow row = live(0, 300, status -> status.gaps(1).incomplete(true));
        assertThat(row)
                .extracting(SourcesRow::state, SourcesRow::gaps, SourcesRow::incomplete)
                .containsExactly(LIVE, 1L, List.of("source"));
        assertThat(logic.trust(millis(300)).isCompleteAt(millis(300), millis(300)))
                .isFalse();
        assertThat(notes.violations).extracting(Violation::rule).containsExactly(Rule.SOURCE_AT_RISK);

        assertThat(live(301, 301, status -> status.gaps(1)).incomplete()).isNull();
        Trust trust = logic.trust(millis(301));
        assertThat(trust.isCompleteAt(millis(300), millis(301)))
                .as("before what was sent again")
                .isFalse();
        assertThat(trust.isCompleteAt(millis(301), millis(301))).isTrue();
    }

    @Test
    void shouldNameARiskAndNotTakeItForPastWhileTheSourceCannotTell() {
        live(0, 299, status -> status.risk("the server b is lost"));
        assertThat(notes.violations).isEmpty();
        live(300, 300, status -> status.risk("the server b is lost"));

        restart(1, 400);
        hear(status("source", CATCHING_UP, 400), 300, 400);
        judge(400);
        judge(460);
        live(461, 491, status -> status);

        assertThat(notes.violations)
                .extracting(fired -> fired.finding().summary(), Violation::until)
                .containsExactly(
                        tuple("Muster may lose sight of source: the server b is lost.", null),
                        tuple("Muster may lose sight of source: the server b is lost.", millis(461)));
    }

    @Test
    void shouldKeepOneSourcesBlindTimeThatAnothersBacklogHasNotReachedAlsoAcrossARestore() {
        restart(2, 0);
        hear(SourceStatus.of("kafka", CATCHING_UP).keepsTimes(true), -500, 0);
        watermark(-500);
        for (long second = 0; second < 1000; second++) {
            boolean away = second >= 100 && second < 200;
            hear(status("nomad", away ? STALE : LIVE, second), away ? 99 : second, second);
        }
        assertThat(logic.snapshot().laterLeases()).hasSize(3);

        restart(2, 1000);
        spans.clear();
        watermark(1000);

        assertThat(spans)
                .extracting(span -> span.from() - 1, TrustSpan::until)
                .containsExactly(
                        tuple(millis(0), millis(99 + 90)),
                        tuple(millis(99), millis(99) + 1),
                        tuple(millis(200), millis(999 + 90)));
    }
}
