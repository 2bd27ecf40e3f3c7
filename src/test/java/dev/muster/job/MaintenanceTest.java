package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rules.sla.SlaLogic;
import dev.muster.scheduler.LineDecoder;
import dev.muster.state.Stamp;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.Silences;
import dev.muster.state.sla.Window;
import dev.muster.testing.Output;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What maintenance windows do to the SLA figures of a service that is down from minute 20 to minute 40. */
class MaintenanceTest {
    private static final String TEAM = "overrides: [{match: {job: web}, labels: {team: shop}}]";

    private final Story story = new Story()
            .job("0s", "'groups':[{'count':1}]")
            .task("0s", "0a", "running")
            .task("20m", "0a", "failed")
            .task("40m", "0b", "running");

    private void window(String time, String from, String until, String fields) {
        story.add(
                time,
                "maintenance",
                "'id':'CHG','from':'%s','until':'%s',%s".formatted(Story.at(from), Story.at(until), fields));
    }

    private Output replay(String end, IntPredicate restoreAfter) throws Exception {
        return Rig.replayWhole(
                story.add(end, "heartbeat", "").lines().stream()
                        .sorted(Comparator.comparing(
                                line -> Output.json(line).get("time").asText()))
                        .toList(),
                TEAM,
                restoreAfter);
    }

    private Output assertExcused(int minutes) throws Exception {
        Output output = replay("1h", line -> false);
        assertExcused(output, minutes * 60);
        assertExcused(replay("1h", line -> true), minutes * 60);
        return output;
    }

    private static void assertExcused(Output output, int seconds) {
        Fit.assertRows(
                "sla-stats",
                output.rows("sla-stats"),
                Story.wanted("'measuredSeconds':3600,'outageSeconds':1200,'incidents':1,'labels':{'team':'shop'},"
                        + "'maintenanceSeconds':%d,'downSeconds':%d".formatted(seconds, 1200 - seconds)));
    }

    private static void assertShown(Output output, String from, String until) {
        Fit.assertRows(
                "maintenance",
                output.rows("maintenance"),
                Story.wanted("'job':'web','from':'%s','until':'%s'".formatted(Story.at(from), Story.at(until))));
    }

    @ParameterizedTest(name = "learned at {0} of a window from {1} to {2}")
    @CsvSource({
        "1m,  15m, 30m, 10, 15m",
        "1m,  25m, 50m, 15, 25m",
        "1m,  5m,  20m, 0,  5m",
        "0s,  0s,  2h,  20, 0s",
        "35m, 15m, 50m, 5,  35m"
    })
    void shouldExcuseTheOverlapFromWhenItWasLearned(String time, String from, String until, int minutes, String shown)
            throws Exception {
        window(time, from, until, "'match':{'job':'w*'}");

        assertShown(assertExcused(minutes), shown, until);
    }

    @Test
    void shouldExcuseNothingAfterwards() throws Exception {
        window("45m", "15m", "44m", "'match':{}");

        assertThat(assertExcused(0).records("maintenance")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'job':'cart'", "'job':'web','namespace':'shop'", "'job':'web','group':'api'"})
    void shouldLeaveOtherGroupsAlone(String match) throws Exception {
        window("1m", "15m", "50m", "'match':{" + match + "}");

        assertThat(assertExcused(0).records("maintenance")).isEmpty();
    }

    @Test
    void shouldEndAtItsDeletionAndStayEnded() throws Exception {
        window("1m", "15m", "50m", "'match':{},'version':1");
        story.add("23m", "maintenance", "'id':'CHG','deleted':true,'version':2");
        window("30m", "15m", "50m", "'match':{},'version':1");

        assertShown(assertExcused(3), "15m", "23m");
    }

    @Test
    void shouldGoOnWhenExtended() throws Exception {
        window("1m", "15m", "25m", "'match':{}");
        window("24m", "15m", "32m", "'match':{}");

        assertShown(assertExcused(12), "15m", "32m");
    }

    @Test
    void shouldCountOverlappingWindowsOnce() throws Exception {
        window("1m", "15m", "30m", "'match':{}");
        story.add("2m", "maintenance", "'id':'other','match':{},'until':'" + Story.at("35m") + "'");

        assertExcused(15);
    }

    @Test
    void shouldGoOnPastMidnight() throws Exception {
        window("1m", "13h", "15h", "'match':{}");
        story.task("13h30m", "0b", "failed");

        Fit.assertRows(
                "sla-stats",
                replay("16h", line -> false).rows("sla-stats"),
                Story.wanted(
                        "'day':'2026-03-02','maintenanceSeconds':1800,'downSeconds':1200",
                        "'day':'2026-03-03','maintenanceSeconds':3600,'downSeconds':3600"));
    }

    @ParameterizedTest(name = "{0} {1}, regex {2}, equal {3}")
    @CsvSource({
        "alertname, MusterAvailability, false, true,  20",
        "alertname, MusterCrashLoop,    false, true,  0",
        "alertname, Muster.*,           true,  true,  20",
        "job,       we,                 true,  true,  0",
        "job,       cart|web,           true,  true,  20",
        "job,       cart,               false, false, 20",
        "job,       web,                true,  false, 0",
        "job,       (,                  true,  false, 0",
        "team,      shop,               false, true,  20",
        "severity,  warning,            false, true,  0",
        "node,      n-0a,               false, true,  0",
        "node,      '',                 false, true,  20",
        "cause,     failure,            false, true,  20",
        "cause,     maintenance,        false, true,  0"
    })
    void shouldMatchTheAlertsLabelsAsAlertmanagerDoes(
            String name, String value, boolean regex, boolean equal, int minutes) throws Exception {
        window(
                "1m",
                "15m",
                "50m",
                "'match':{},'matchers':[{'name':'%s','value':'%s','isRegex':%s,'isEqual':%s}]"
                        .formatted(name, value, regex, equal));

        assertExcused(minutes);
    }

    @Test
    void shouldNameTheCausesOfAWindowThatIsNotForAll() throws Exception {
        window("1m", "15m", "50m", "'match':{},'matchers':[{'name':'cause','value':'.*failure','isRegex':true}]");

        Fit.assertRows(
                "maintenance",
                assertExcused(20).rows("maintenance"),
                Story.wanted("'causes':['failure','node-failure']"));
    }

    @ParameterizedTest(name = "listed again: {0}")
    @CsvSource({"never, 120", "without it, 60", "with it, 900"})
    void shouldCountASilenceOnlyWhileItIsKnownToStand(String again, int seconds) throws Exception {
        long now = Story.START.plus(Duration.ofMinutes(25)).toEpochMilli();
        List<Window> listed = List.of(Window.of("s", new Stamp(0, Story.START))
                .until(now + 1_800_000)
                .matchers(List.of(new LabelMatcher("job", "web", false, false)))
                .silence(true)
                .build());
        try (Rig rig = new Rig(TEAM)) {
            rig.tellSla(SlaLogic.events(new Silences(listed, now + 120_000), now));
            if (!again.equals("never")) {
                Silences next = new Silences(again.equals("with it") ? listed : List.of(), now + 3_600_000);
                rig.tellSla(SlaLogic.events(next, now + 60_000));
            }
            for (String line : story.job("1h", "'deleted':true").lines()) {
                rig.feed(line);
            }
            rig.pass(Duration.ofDays(3));

            assertExcused(rig.output(), seconds);
            assertThat(rig.rows("maintenance")).isEmpty();
            assertThat(rig.leftovers()).containsOnly(0);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'until':1772449200000",
                "'until':1772449200000,'match':{'jobs':'cart'}",
                "'until':1772449200000,'match':{'job':null}",
                "'until':1772449200000,'match':'cart'",
                "'until':1772449200000,'from':1772449200001,'match':{}",
                "'match':{}"
            })
    void shouldRejectAWindowThatMightExcuseTooMuch(String fields) {
        var decoded = new LineDecoder("auto")
                .decode(Story.line(0, "maintenance", "'id':'a'," + fields).getBytes(StandardCharsets.UTF_8), null);

        assertThat(decoded.cause()).isNotNull();
        assertThat(decoded.updates()).isEmpty();
    }
}
