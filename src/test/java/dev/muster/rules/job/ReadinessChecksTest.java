package dev.muster.rules.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which readiness checks are taken to elect a leader. The group has three instances. */
class ReadinessChecksTest {
    private static final String THREE = "'groups':[{'count':3}]";

    /** Reports all instances. Each letter of a result is one's: p passes and f fails. */
    private static Story report(Story story, String time, String ready, String leader, String... fields) {
        for (int i = 0; i < 3; i++) {
            String checks =
                    "'checks':[%s,%s]".formatted(check("ready", ready.charAt(i)), check("leader", leader.charAt(i)));
            story.task(
                    time,
                    i + "a",
                    "running",
                    Stream.concat(Stream.of(checks), Stream.of(fields)).toArray(String[]::new));
        }
        return story;
    }

    private static String check(String name, char result) {
        return "{'name':'%s','readiness':true,'status':'%s'}".formatted(name, result == 'p' ? "passing" : "failing");
    }

    private static Story allReadyFromTheStart(String... fields) {
        return report(new Story().job("0s", THREE), "0s", "ppp", "pff", fields);
    }

    private static int available(Story story, String settings) throws Exception {
        return story.until("1h", settings)
                .rows("job-stats")
                .get(0)
                .at("/groups/default/available")
                .asInt();
    }

    @Test
    void shouldCountOnlyTheCheckThatAllHavePassedTogetherForAMinute() throws Exception {
        assertThat(available(allReadyFromTheStart(), "")).as("standbys").isEqualTo(3);
        assertThat(available(report(allReadyFromTheStart(), "59s", "ppf", "pff"), ""))
                .isEqualTo(3);
        assertThat(available(report(allReadyFromTheStart(), "1m1s", "ppf", "pff"), ""))
                .isEqualTo(2);
    }

    @Test
    void shouldLearnNothingFromOldResultsOrAgainstAWrittenSetting() throws Exception {
        Story stale = report(allReadyFromTheStart("'checkResults':'unknown'"), "10m", "ppf", "pff");
        Story current = report(allReadyFromTheStart(), "10m", "ppf", "pff");

        assertThat(available(stale, "")).isEqualTo(3);
        assertThat(available(current, "rules: {availability: {readiness: group}}"))
                .isEqualTo(3);
    }

    @Test
    void shouldForgetAtAReleaseButNotAtAChangeOfCount() throws Exception {
        Story scaled = allReadyFromTheStart().job("10m", "'groups':[{'count':4}],'specVersion':1");
        Story released = allReadyFromTheStart().job("10m", THREE + ",'specVersion':1");

        assertThat(available(report(scaled, "10m30s", "ppf", "pff"), "")).isEqualTo(2);
        assertThat(available(report(released, "10m30s", "ppf", "pff"), "")).isEqualTo(3);
    }

    @Test
    void shouldNotLetAReleaseEndAFailureThatGoesOn() throws Exception {
        Story story = report(allReadyFromTheStart(), "10m", "pff", "pff").job("20m", THREE + ",'specVersion':1");
        assertThat(available(report(story, "21m", "pff", "pff"), "")).isOne();

        report(report(story, "22m", "ppp", "ppp"), "22m10s", "pff", "pff");
        assertThat(available(story, "")).isEqualTo(3);
    }

    @Test
    void shouldNotCallStandbysFailedThatAreStoppedTogetherWithTheirLeader() throws Exception {
        Story story = report(new Story().job("0s", THREE), "0s", "ppp", "pff")
                .job("10m", THREE + ",'specVersion':1,'updating':true");
        for (int i = 0; i < 3; i++) {
            story.task("10m", i + "a", "killed", "'reason':'update'").task("10m", i + "b", "starting");
        }

        assertThat(story.until("11m30s").rows("sla-violations")).isEmpty();
    }
}
