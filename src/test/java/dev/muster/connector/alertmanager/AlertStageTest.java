package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.Episodes.firing;
import static dev.muster.connector.alertmanager.Episodes.resolved;
import static dev.muster.connector.alertmanager.StageRun.START;
import static dev.muster.log.row.SourceState.CATCHING_UP;
import static dev.muster.log.row.SourceState.LIVE;
import static dev.muster.log.row.SourceState.STALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.config.AlertSettings;
import dev.muster.state.violation.AlertState;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.time.Instant;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.types.PojoTestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlertStageTest {
    private static final String ALERT = "MusterAvailability";
    private static final AlertSettings SENDING = Episodes.settings("http://127.0.0.1:1");
    private static final long FAR_BEHIND = 1_800_000;
    private static final Violation FIRST = firing("web", 1000);
    private static final Violation SECOND = firing("web", 2000);

    private StageRun run;

    @BeforeEach
    void start() throws Exception {
        run = new StageRun(SENDING, true, START, null);
    }

    @AfterEach
    void stop() throws Exception {
        run.stop();
    }

    @Test
    void shouldStoreItsStateWithoutKryo() {
        PojoTestUtils.assertSerializedAsPojoWithoutKryo(AlertState.class);
    }

    @Test
    void shouldSendAtOnceAndRenewEveryMinuteWithAFifteenMinuteLease() throws Exception {
        run.catchUp();
        run.send(FIRST);
        run.pass(120, LIVE, 0);

        assertThat(run.take(ALERT))
                .extracting(alert -> alert.endsAt().toEpochMilli() - START)
                .containsExactly(900_000L, 960_000L, 1_020_000L);
    }

    @Test
    void shouldRenewWithThePresentFindingAndTheLabelsThatItFiredWith() throws Exception {
        Violation fired = ViolationBuilder.builder(FIRST)
                .finding(Finding.of("One is down.")
                        .cause("failure")
                        .unavailable(1)
                        .build())
                .build();
        announce(fired);
        run.send(ViolationBuilder.builder(fired)
                .present(Finding.of("Two are down.")
                        .cause("node-failure")
                        .unavailable(2)
                        .build())
                .build());
        run.pass(60, LIVE, 0);

        assertThat(run.take(ALERT)).hasSize(2).allSatisfy(alert -> {
            assertThat(alert.labels()).containsEntry("cause", "failure");
            assertThat(alert.annotations())
                    .containsEntry("summary", "Two are down.")
                    .containsEntry("unavailable", "2");
        });
    }

    @Test
    void shouldRepeatAResolutionUntilTheLeaseEndsAndThenKeepNothing() throws Exception {
        announce(FIRST);
        run.send(resolved(FIRST));
        run.pass(899, LIVE, 0);
        assertThat(run.statuses(ALERT)).hasSize(15).containsOnly("resolved");

        run.pass(1, LIVE, 0);
        assertThat(run.take(ALERT)).isEmpty();
        assertThat(run.statesAndTimers()).isZero();
    }

    @Test
    void shouldSendOnlyWhatStillFiresOnceTheSourceHasCaughtUp() throws Exception {
        run.send(FIRST, firing("api", 1000));
        run.pass(200, CATCHING_UP, FAR_BEHIND);
        run.send(resolved(FIRST));
        assertThat(run.take(ALERT)).isEmpty();

        run.catchUp();
        assertThat(run.take(ALERT))
                .extracting(alert -> alert.labels().get("job"))
                .containsExactly("api");
    }

    @Test
    void shouldKeepNothingOfAnEpisodeThatWasNeverAnnounced() throws Exception {
        run.send(FIRST, resolved(FIRST));

        assertThat(run.statesAndTimers()).isZero();
    }

    @Test
    void shouldWaitForHistoryThatTheLiveRowHasOvertaken() throws Exception {
        run.watermark(1500);
        run.row(LIVE);
        run.send(FIRST, resolved(FIRST));
        run.catchUp();

        assertThat(run.take(ALERT)).isEmpty();
    }

    @Test
    void shouldNotSendTheBacklogOfAShortOutage() throws Exception {
        run.pass(300, LIVE, 0);
        run.pass(100, STALE, 0);
        run.pass(5, CATCHING_UP, 100_000);
        run.send(FIRST, resolved(FIRST));
        run.catchUp();

        assertThat(run.take(ALERT)).isEmpty();
    }

    @Test
    void shouldSendSourceStaleThoughTheSourceWasNeverLive() throws Exception {
        Violation stale = firing(Rule.SOURCE_STALE, Subject.CLUSTER, 1000);
        run.row(STALE);
        run.send(stale, resolved(stale));

        assertThat(run.statuses("MusterSourceStale")).containsExactly("firing", "resolved");
    }

    @Test
    void shouldKeepRenewingWhileTheSourceIsStale() throws Exception {
        announce(FIRST);
        run.pass(1200, STALE, FAR_BEHIND);

        assertThat(run.take(ALERT))
                .hasSize(20)
                .last()
                .extracting(Alert::endsAt)
                .isEqualTo(Instant.ofEpochMilli(run.now() + 900_000));
        assertThat(run.take("MusterAlertsWithheld")).isEmpty();
    }

    @Test
    void shouldConfirmNoRenewalWhileTheSourceIsStaleOrTheJobIsStuck() throws Exception {
        announce(FIRST);
        run.pass(120, LIVE, 0);
        assertThat(run.unconfirmed).isEmpty();

        run.passInSilence(60);
        assertThat(run.unconfirmed).hasSize(1);

        run.pass(60, STALE, FAR_BEHIND);
        assertThat(run.unconfirmed).hasSize(2);
    }

    @Test
    void shouldNotFlapAnAnnouncedAlertWhileCatchingUp() throws Exception {
        announce(FIRST);
        run.row(CATCHING_UP);
        run.send(resolved(FIRST), SECOND);
        run.catchUp();

        assertThat(run.statuses(ALERT)).containsOnly("firing");
    }

    @Test
    void shouldResolveTheAnnouncedEpisodeAndNotALaterOneFromHistory() throws Exception {
        announce(FIRST);
        run.row(CATCHING_UP);
        run.send(resolved(FIRST), SECOND, resolved(SECOND));
        run.take(ALERT);
        run.catchUp();

        assertThat(run.take(ALERT))
                .extracting(alert -> alert.annotations().get("summary"), Alert::endsAt)
                .containsExactly(tuple("since 1000", Instant.ofEpochMilli(2030)));
    }

    @Test
    void shouldNeverEndANewerEpisodeWithAnOldResolution() throws Exception {
        announce(FIRST);
        run.send(resolved(FIRST), SECOND);
        assertThat(run.statuses(ALERT)).containsExactly("resolved", "firing");

        run.send(resolved(FIRST));
        run.pass(120, LIVE, 0);
        assertThat(run.statuses(ALERT)).containsOnly("firing");
    }

    @Test
    void shouldSendFromASourceThatLagsSteadily() throws Exception {
        run.send(FIRST);
        run.pass(45, CATCHING_UP, 30_000);
        assertThat(run.take(ALERT)).isEmpty();

        run.pass(1, CATCHING_UP, 30_000);
        assertThat(run.statuses(ALERT)).containsExactly("firing");
    }

    @Test
    void shouldSayThatAlertsAreWithheldWhileTheSourceStaysFarBehind() throws Exception {
        run.pass(299, CATCHING_UP, FAR_BEHIND);
        assertThat(run.take("MusterAlertsWithheld")).isEmpty();

        run.pass(1, CATCHING_UP, FAR_BEHIND);
        assertThat(run.statuses("MusterAlertsWithheld")).containsExactly("firing");

        run.catchUp();
        run.pass(1, LIVE, 0);
        assertThat(run.statuses("MusterAlertsWithheld")).containsExactly("resolved");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldSayThatTheJobHasStalledWhetherOrNotVerdictsStillArrive(boolean verdicts) throws Exception {
        run.pass(10, LIVE, 0);
        for (int second = 0; second < 90; second++) {
            assertThat(run.take("MusterAlertsWithheld")).isEmpty();
            run.passInSilence(1);
            if (verdicts) {
                run.row(LIVE);
            }
        }

        assertThat(run.take("MusterAlertsWithheld"))
                .singleElement()
                .matches(alert -> alert.annotations().get("summary").contains("has stalled"));
    }

    @Test
    void shouldSendWhatFiresIfTheSourceIsLiveOnlyForAMoment() throws Exception {
        run.send(FIRST);
        run.row(LIVE);
        run.watermark(run.now());
        run.row(STALE);

        assertThat(run.statuses(ALERT)).containsExactly("firing");
    }

    @Test
    void shouldNotPageForAnEpisodeThatIsClearingWhenTheSourceIsBackUnlessItReturns() throws Exception {
        run.row(CATCHING_UP);
        run.send(FIRST, ViolationBuilder.builder(FIRST).until(1020L).build());
        run.catchUp();
        assertThat(run.take(ALERT)).isEmpty();

        run.send(FIRST);
        assertThat(run.statuses(ALERT)).containsExactly("firing");

        run.send(ViolationBuilder.builder(FIRST).until(1030L).build());
        assertThat(run.statuses(ALERT)).containsOnly("firing");
        assertThat(run.unconfirmed)
                .as("must not bring back what another replica has resolved")
                .hasSize(1);
    }

    @ParameterizedTest(name = "blind for {0} s, so {1} s")
    @CsvSource({"4, 4", "56, 34", "600, 60"})
    void shouldRecheckAnEpisodeFromABlindTimeBeforeItPages(int blind, int recheck) throws Exception {
        run.pass(10, LIVE, 0);
        Violation stays = firing("stays", run.now() - 5_000);
        Violation blip = firing("blip", run.now() - 5_000);
        for (int second = 1; second < blind; second++) {
            run.passInSilence(1);
            run.row(STALE);
        }
        run.pass(1, LIVE, 0);
        run.send(stays, blip);
        run.pass(2, LIVE, 0);
        run.send(ViolationBuilder.builder(blip).until(run.now()).build(), firing("new", run.now()));

        run.pass(recheck - 2, LIVE, 0);
        assertThat(run.take(ALERT))
                .extracting(alert -> alert.labels().get("job"))
                .containsOnly("new");
        run.pass(1, LIVE, 0);
        assertThat(run.take(ALERT))
                .extracting(alert -> alert.labels().get("job"))
                .containsOnly("new", "stays");
    }

    @Test
    void shouldRenewTheWatchdogWithAShortLeaseOnlyWhileVerdictsFlow() throws Exception {
        run.completeCheckpoint();
        run.row(STALE);
        run.pass(61, STALE, FAR_BEHIND);
        run.passInSilence(600);

        assertThat(run.take("MusterWatchdog"))
                .extracting(alert -> alert.endsAt().toEpochMilli() - START)
                .containsExactly(181_000L, 240_000L);
    }

    @Test
    void shouldSendNoWatchdogFromARestartLoop() throws Exception {
        run.catchUp();
        run.pass(299, LIVE, 0);
        assertThat(run.take("MusterWatchdog")).isEmpty();

        run.pass(1, LIVE, 0);
        assertThat(run.statuses("MusterWatchdog")).containsExactly("firing");
    }

    @Test
    void shouldRenewAtOnceAfterARestore() throws Exception {
        announce(FIRST);
        restore(SENDING, 5);
        run.row(CATCHING_UP);

        assertThat(run.statuses(ALERT)).containsExactly("firing");
    }

    @Test
    void shouldNotReviveAnExpiredAlertBeforeCatchingUp() throws Exception {
        announce(FIRST);
        restore(SENDING, 1000);
        run.pass(5, CATCHING_UP, FAR_BEHIND);
        run.send(resolved(FIRST));
        run.catchUp();

        assertThat(run.take(ALERT)).isEmpty();
    }

    @Test
    void shouldRepeatARestoredResolutionOnlyAfterCatchingUp() throws Exception {
        announce(FIRST);
        run.send(resolved(FIRST));
        restore(SENDING, 5);
        run.pass(120, CATCHING_UP, FAR_BEHIND);
        assertThat(run.take(ALERT)).isEmpty();

        run.catchUp();
        assertThat(run.statuses(ALERT)).containsExactly("resolved");
    }

    @Test
    void shouldTellAServerAddedAtAnUpgradeWhatIsFiring() throws Exception {
        restore(Episodes.settings(), 0);
        run.catchUp();
        run.send(FIRST);
        run.pass(3600, LIVE, 0);
        assertThat(run.take(ALERT)).isEmpty();

        restore(SENDING, 5);
        run.catchUp();
        assertThat(run.statuses(ALERT)).containsExactly("firing");
    }

    @Test
    void shouldEndAnAnnouncedKeyAfterTheLastServerIsRemoved() throws Exception {
        announce(FIRST);
        restore(Episodes.settings(), 5);
        run.send(resolved(FIRST));

        assertThat(run.statesAndTimers()).isZero();
    }

    @Test
    void shouldSendAReplayAsItComesAndWithoutAWatchdog() throws Exception {
        run.stop();
        run = new StageRun(SENDING, false, START, null);
        run.row(CATCHING_UP);
        run.send(FIRST, resolved(FIRST));

        assertThat(run.statuses(ALERT)).containsExactly("firing", "resolved");
        assertThat(run.take("MusterWatchdog")).isEmpty();
    }

    private void announce(Violation violation) throws Exception {
        run.catchUp();
        run.send(violation);
        assertThat(run.statuses(ALERT)).containsExactly("firing");
    }

    private void restore(AlertSettings settings, int secondsLater) throws Exception {
        OperatorSubtaskState state = run.snapshot();
        long now = run.now() + 1000L * secondsLater;
        run.stop();
        run = new StageRun(settings, true, now, state);
    }
}
