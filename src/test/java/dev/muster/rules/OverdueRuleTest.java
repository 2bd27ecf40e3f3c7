package dev.muster.rules;

import static dev.muster.log.row.SourceState.CATCHING_UP;
import static dev.muster.log.row.SourceState.LIVE;
import static dev.muster.log.row.SourceState.STALE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.job.Rig;
import dev.muster.job.Story;
import dev.muster.log.row.SourceState;
import dev.muster.runtime.StageConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A periodic job misses a launch, or goes too long without a success. */
class OverdueRuleTest extends RuleTest {
    private static final String HOURLY = "'type':'batch','schedule':{'crons':['0 * * * *']}";

    OverdueRuleTest() {
        super("overdue", "cron-zone-est", "cron-hangs-or-stops", "fault-trials");
    }

    @Test
    void shouldMissALaunchUntilAChildComes() throws Exception {
        Story story = child(new Story().job("0s", HOURLY), "2h", "a", "succeeded");

        assertEpisodes(story.until("2h30m"), "since 1h, fired 1h10m, until 2h, resolved 2h30s");
    }

    @Test
    void shouldNotMissALaunchThatWasSkippedForARunThatThenSucceeds() throws Exception {
        Story story = child(new Story().job("0s", HOURLY), "1h", "a", "running");
        child(story, "2h5m", "a", "succeeded");

        assertNoEpisode(story.until("2h59m59s"));
    }

    @Test
    void shouldAllowALongRunAsLongAsWithinSays() throws Exception {
        Story story = child(new Story().job("0s", HOURLY), "1h", "a", "running");

        assertEpisodes(story.until("1d"), "since 2h, fired 2h10m");
        assertEpisodes(story.until("1d", "rules: {overdue: {within: 6h}}"), "since 6h, fired 6h10m");
    }

    @Test
    void shouldNotTakeTheMomentBeforeEachChildForAMissedLaunch() throws Exception {
        Story story = new Story().job("0s", "'type':'batch','schedule':{'crons':['*/10 * * * * * *']}");
        for (int launch = 10; launch < 700; launch += 10) {
            child(story, (launch + 1) + "s", "c" + launch, "succeeded");
        }

        assertNoEpisode(story.until("11m40s"));
    }

    @Test
    void shouldGiveAChildAMinuteToAppearHoweverShortTheWait() throws Exception {
        String atOnce = "rules: {overdue: {for: 0s}}";

        assertNoEpisode(
                child(new Story().job("0s", HOURLY), "1h59s", "a", "succeeded").until("1h30m", atOnce));
        assertEpisodes(new Story().job("0s", HOURLY).until("1h30m", atOnce), "since 1h, fired 1h1m");
    }

    @Test
    void shouldNotSayNoChildOfALaunchThatIsJustDue() throws Exception {
        Story story = new Story().job("0s", HOURLY);

        assertEpisodes(story.until("1h30m", "rules: {overdue: {within: 50m30s}}"), "since 50m30s, fired 1h30s")
                .withSummary(
                        "Periodic job default/web is overdue: no success has been seen since 2026-03-02 10:00:00 UTC.");
    }

    @Test
    void shouldMissALaunchInTheSchedulersLocalZone() throws Exception {
        Story story = new Story().job("0s", "'type':'batch','schedule':{'crons':['0 * * * *'],'timeZone':'Local'}");

        assertEpisodes(story.until("2h"), "since 1h, fired 1h10m")
                .withFields("'summary':'~a launch due by 2026-03-02 11:00:00 UTC brought no child'");
    }

    @Test
    void shouldCountOnlyLaunchesSinceTheScheduleWasEnabled() throws Exception {
        Story story = new Story()
                .job("0s", "'type':'batch','schedule':{'crons':['0 * * * *'],'enabled':false}")
                .job("5h", HOURLY);

        assertEpisodes(story.until("7h"), "since 6h, fired 6h10m");
    }

    /** An hourly job's launches while a live source is away. No child is ever seen. */
    @Nested
    class WhileASourceIsAway {
        private Rig rig;

        @BeforeEach
        void watchAnHourlyJob() throws Exception {
            rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, "out"));
            report(LIVE, 0);
            rig.feed(Story.line("0s", "job", "'job':'backup','type':'batch','schedule':{'crons':['0 * * * *']}"));
            rig.pass(ofMinutes(1));
        }

        @AfterEach
        void close() throws Exception {
            rig.close();
        }

        private void report(SourceState state, long gaps) throws Exception {
            rig.feed(Update.of(SourceStatus.of("nomad", state).gaps(gaps).build()));
        }

        private void stayLive(int minutes, long gaps) throws Exception {
            for (int minute = 0; minute < minutes; minute++) {
                report(LIVE, gaps);
                rig.pass(ofMinutes(1));
            }
        }

        private List<String> overdue() {
            return rig.rows("sla-violations").stream()
                    .filter(row -> row.get("rule").asText().equals("overdue"))
                    .map(row -> row.get("state").asText())
                    .toList();
        }

        @Test
        void shouldCountOnlyLaunchesAfterAGap() throws Exception {
            report(STALE, 0);
            rig.restore(config -> config);
            report(CATCHING_UP, 1);
            rig.pass(ofDays(3));
            stayLive(68, 1);
            assertThat(overdue()).isEmpty();

            stayLive(2, 1);
            assertThat(overdue()).containsExactly("firing");
        }

        @Test
        void shouldWaitForASourceThatHasLostNothingAndThenMissTheLaunch() throws Exception {
            report(STALE, 0);
            rig.pass(ofMinutes(75));
            assertThat(overdue()).isEmpty();

            stayLive(10, 0);
            assertThat(overdue()).containsExactly("firing");
        }

        @Test
        void shouldKeepFiringAcrossAGap() throws Exception {
            stayLive(75, 0);
            report(CATCHING_UP, 1);
            rig.pass(ofMinutes(1));
            stayLive(30, 1);

            assertThat(overdue()).containsExactly("firing");
        }

        @Test
        void shouldNotWaitForASourceThatWasTakenOutOfTheSettings() throws Exception {
            rig.feed(Update.of(SourceStatus.of("old", STALE).build()));
            rig.pass(ofMinutes(1));
            rig.restore(config -> new StageConfig("default", Policy.DEFAULTS, 1, 2, "out"));
            stayLive(75, 0);

            assertThat(overdue()).containsExactly("firing");
        }

        /** A loss ends the trust in the past, at an instant that the watermark has yet to pass. */
        @Test
        @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void shouldGoOnAfterALossWhileTheClockStands() throws Exception {
            stayLive(1, 0);
            report(CATCHING_UP, 1);
            rig.pass(Duration.ZERO);
            stayLive(75, 1);

            assertThat(overdue()).containsExactly("firing");
        }

        /** As when the process is frozen: the last report said live, and then the clock jumps. */
        @Test
        void shouldNotMissALaunchInATimeOfWhichNoSourceHasReported() throws Exception {
            rig.pass(ofMinutes(75));

            assertThat(overdue()).isEmpty();
        }
    }
}
