package dev.muster.job;

import static dev.muster.log.row.SourceState.CATCHING_UP;
import static dev.muster.log.row.SourceState.LIVE;
import static dev.muster.log.row.SourceState.STALE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which time {@code sla-stats} measures, and when its rows are written. */
class SlaStatsTest {
    private static final long DAY = 86_400;

    /** A live run with one service, which has served since the {@link Story#START}. */
    private static final class Live implements AutoCloseable {
        final Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, "out"));
        final boolean keepsTimes;
        String source = "first";
        long now = Story.START.toEpochMilli();
        long lastHeard = now;
        long gaps;

        Live(boolean keepsTimes) throws Exception {
            this.keepsTimes = keepsTimes;
            for (String line : serving().lines()) {
                rig.feed(line);
            }
        }

        void report(SourceState state) throws Exception {
            rig.feed(Update.of(SourceStatus.of(source, state)
                    .lastHeard(lastHeard)
                    .gaps(gaps)
                    .keepsTimes(keepsTimes)
                    .build()));
        }

        void pass(Duration time) throws Exception {
            now += time.toMillis();
            rig.pass(time);
        }

        /** The source is heard, and says so, each minute. */
        void stayLive(int minutes) throws Exception {
            for (int i = 0; i < minutes; i++) {
                lastHeard = now;
                report(LIVE);
                pass(ofMinutes(1));
            }
        }

        /** Lets the day end unmeasured. */
        void assertDay(String fields) throws Exception {
            report(STALE);
            pass(Duration.ofDays(2));
            Fit.assertRows("day", rig.rows("sla-stats"), Story.wanted("'closed':true," + fields));
        }

        @Override
        public void close() throws Exception {
            rig.close();
        }
    }

    private static Story serving() {
        return new Story().job(0, "'groups':[{'count':1}]").task(0, "0a", "running");
    }

    private static Output replay(Story story, long end, String settings) throws Exception {
        return Rig.replayWhole(story.add(end, "heartbeat", "").lines(), settings, line -> false);
    }

    private static void assertRows(Output output, String... rows) {
        Fit.assertRows("sla-stats", output.rows("sla-stats"), Story.wanted(rows));
    }

    @ParameterizedTest
    @CsvSource({"false, STALE, 300", "false, CATCHING_UP, 300", "true, STALE, 300", "true, CATCHING_UP, 3900"})
    void shouldMeasureAnHourThatIsNotLiveOnlyIfItIsABacklog(boolean keepsTimes, SourceState state, int measured)
            throws Exception {
        try (Live live = new Live(keepsTimes)) {
            live.stayLive(2);
            live.report(state);
            live.rig.restore(config -> config);
            live.pass(ofHours(1));
            live.stayLive(3);

            live.assertDay("'measuredSeconds':" + measured + ",'overBudgetSeconds':0");
        }
    }

    @Test
    void shouldStopMeasuringWhenASenderHasBeenSilentForLongEnoughToBeStale() throws Exception {
        try (Live live = new Live(true)) {
            for (int i = 0; i < 10; i++) {
                live.report(LIVE);
                live.pass(ofMinutes(1));
            }
            live.stayLive(1);

            live.assertDay("'measuredSeconds':150");
        }
    }

    @Test
    void shouldNotMeasureABacklogFromWhichUpdatesWereLost() throws Exception {
        try (Live live = new Live(true)) {
            live.stayLive(1);
            live.gaps++;
            live.report(CATCHING_UP);
            live.pass(ofHours(1));
            live.report(CATCHING_UP);
            live.pass(ofHours(1));
            live.stayLive(1);

            live.assertDay("'measuredSeconds':120");
        }
    }

    @Test
    void shouldNotWaitForASourceThatWasReplaced() throws Exception {
        try (Live live = new Live(false)) {
            live.report(STALE);
            live.rig.restore(config -> config);
            live.source = "second";
            live.stayLive(2);

            live.assertDay("'measuredSeconds':120");
        }
    }

    @Test
    void shouldWriteAQuietGroupEachQuarterOfAnHourAndAShortOneEachMinute() throws Exception {
        try (Live live = new Live(false)) {
            live.stayLive(20);
            live.rig.feed(Story.line(1200, "task", "'job':'web','task':'0a','instance':0,'state':'failed'"));
            live.stayLive(3);
            live.pass(ofSeconds(1));

            assertThat(live.rig.output().records("sla-stats"))
                    .map(row -> row.get("measuredSeconds") + "/" + row.get("overBudgetSeconds"))
                    .containsExactly("60/0", "960/0", "1200/0", "1260/60", "1320/120");
        }
    }

    @Test
    void shouldKeepTheDayOfAJobThatIsRemovedAndComesBack() throws Exception {
        Story story = serving()
                .task(100, "0a", "failed")
                .job(200, "'deleted':true")
                .job(7200, "'groups':[{'count':1}]")
                .task(7200, "0b", "running")
                .job(7300, "'groups':[{'count':0}]");

        assertRows(
                replay(story, 3 * DAY, "{retention: 5m, rules: {availability: {objective: 99.5%}}}"),
                "'day':'2026-03-02','measuredSeconds':300,'overBudgetSeconds':100,'incidents':1,'objective':0.995");
    }

    @Test
    void shouldMeasureAGroupWhoseAlertIsOff() throws Exception {
        assertRows(
                replay(serving().task(100, "0a", "failed"), 400, "rules: {availability: {enabled: false}}"),
                "'closed':false,'measuredSeconds':400,'overBudgetSeconds':300,'incidents':0");
    }

    @Test
    void shouldTimeEachTaskThatItSawStartingOnce() throws Exception {
        Story story = new Story()
                .job(0, "'groups':[{'count':3}]")
                .task(0, "0a", "running", "'created':'" + Story.at(-DAY) + "'")
                .task(0, "1a", "starting")
                .task(0, "2a", "pending")
                .task(5, "1a", "running", "'healthy':false")
                .task(12, "1a", "running", "'healthy':true")
                .task(20, "1a", "starting", "'restarts':1")
                .task(30, "1a", "running", "'restarts':1")
                .task(121, "2a", "running");

        assertThat(replay(story, 200, "").rows("sla-stats").get(0).get("secondsToServe"))
                .isEqualTo(Output.json("{\"12\":1,\"130\":1}"));
    }

    @Test
    void shouldNotWriteARowForEachDayUpToAWrongYear() throws Exception {
        assertThat(replay(serving(), 1000 * 365 * DAY, "").rows("sla-stats")).hasSize(367);
    }

    @Test
    void shouldKeepTheCauseOfAnOutageThatOutlastsItsTask() throws Exception {
        Output output = replay(serving().task(100, "0a", "lost"), 7300, "retention: 1h");

        assertThat(output.rows("sla-stats").get(0).get("missingSeconds")).hasToString("{\"node-failure\":7200}");
    }

    /** The metrics add up the time between the records of {@code job-stats}. */
    @Test
    void shouldDateAnExcuseByItsInstantThoughARowWasWrittenBeforeItWasJudged() throws Exception {
        String job = "'groups':[{'count':2,'maxUnavailable':0}],'updating':true";
        Output output = new Story()
                .job("0s", job)
                .task("0s", "0a", "running")
                .task("0s", "1a", "running")
                .task("10m", "0a", "killed", "'reason':'update'")
                .task("10m", "0b", "starting")
                .task("12m", "0b", "running")
                .until("13m");

        assertThat(output.records("job-stats"))
                .filteredOn(row -> row.get("time").asText().equals(Story.at("10m")))
                .last()
                .extracting(row -> row.at("/groups/default/state").asText())
                .isEqualTo("up");
    }

    @Test
    void shouldStartAnewAfterAScaleToZeroThoughAnOldTaskIsStillUnknown() throws Exception {
        Output output = new Story()
                .job("0s", "'groups':[{'count':1}]")
                .task("0s", "0a", "running")
                .task("10m", "0a", "unknown")
                .job("11m", "'groups':[{'count':0}]")
                .job("20m", "'groups':[{'count':1}]")
                .task("20m", "0b", "starting")
                .until("21m");

        assertThat(output.rows("job-stats").get(0).at("/groups/default/state").asText())
                .isEqualTo("starting");
    }
}
