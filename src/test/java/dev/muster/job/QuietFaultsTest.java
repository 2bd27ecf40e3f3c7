package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.Decoded;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.testing.Output;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for faults that leave a job within its budget: degraded, rollout, overdue and required. */
class QuietFaultsTest {
    private static final String FOUR = "'groups':[{'count':4,'maxUnavailable':1}]";
    private static final String NONE = "'groups':[{'count':0}]";
    private static final String HOURLY = "'type':'batch','schedule':{'crons':['0 * * * *']}";
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;

    /** Holds each firing and each resolution of a rule against the times in seconds, as "since-firedAt[-until]". */
    private static void assertEpisodes(Output output, String rule, String... episodes) {
        Map<String, String> found = new LinkedHashMap<>();
        for (JsonNode record : output.records("sla-violations")) {
            if (record.path("rule").asText().equals(rule) && record.has("firedAt")) {
                found.put(
                        record.get("since").asText(),
                        Stream.of("since", "firedAt", "until")
                                .filter(record::has)
                                .map(field -> Instant.parse(record.get(field).asText()))
                                .map(time -> Long.toString(
                                        Duration.between(Story.START, time).toSeconds()))
                                .collect(Collectors.joining("-")));
            }
        }
        assertThat(found.values()).containsExactly(episodes);
    }

    private static Story service(String fields) {
        Story story = new Story().job(0, fields);
        List.of("0a", "1a", "2a", "3a").forEach(id -> story.task(1, id, "running"));
        return story;
    }

    private static Story child(Story story, long second, String id, String status) {
        String state = status.equals("running") ? "running" : "dead";
        return story.add(second, "job", "'job':'web/" + id + "','type':'batch','parent':'web','status':'" + state + "'")
                .add(second, "task", "'job':'web/" + id + "','task':'t','node':'n','state':'" + status + "'");
    }

    @Test
    void shouldReportAnInstanceThatStaysMissingWithinBudget() throws Exception {
        Output output = service(FOUR).task(100, "0a", "failed").until(HOUR);

        assertEpisodes(output, "degraded", "100-1900");
        assertThat(output.rows("sla-violations").get(0).get("summary").asText()).contains("within its budget of 1");
    }

    @Test
    void shouldLeaveAGroupWithoutABudgetAlone() throws Exception {
        Story story = service("'groups':[{'count':4,'maxUnavailable':'none'}]").task(100, "0a", "failed");

        assertEpisodes(story.until(HOUR), "degraded");
    }

    @Test
    void shouldHoldDegradedBackUntilAvailabilityResolves() throws Exception {
        Story story = service(FOUR).task(100, "0a", "failed").task(100, "1a", "failed");
        assertEpisodes(story.until(HOUR), "degraded");

        assertEpisodes(story.task(HOUR, "1b", "running").until(2 * HOUR), "degraded", "100-3630");
    }

    @Test
    void shouldHoldAFailedUpdateUntilOneSucceeds() throws Exception {
        Story story = service(FOUR)
                .job(100, FOUR + ",'updateStatus':'ROLLING_BACK'")
                .job(200, FOUR + ",'updateStatus':'ROLLED_BACK'")
                .job(300, FOUR)
                .job(400, FOUR + ",'updateStatus':'ROLLING_FORWARD'")
                .job(500, FOUR + ",'updateStatus':'ROLLED_FORWARD'");

        assertEpisodes(story.until(2 * HOUR), "rollout", "100-100-500");
    }

    @Test
    void shouldForgetAFailedUpdateARetentionAfterItsOwnTime() throws Exception {
        Story story = service(FOUR)
                .job(100, FOUR + ",'updateStatus':'FAILED'")
                .job(HOUR, FOUR + ",'updateStatus':'FAILED'")
                .job(DAY + HOUR, FOUR + ",'updateStatus':'FAILED'");

        assertEpisodes(story.until(2 * DAY), "rollout", "100-100-86500");
    }

    @Test
    void shouldNotBringBackAFailedUpdateOfAJobThatWasStopped() throws Exception {
        Story story = service(FOUR)
                .job(100, FOUR + ",'updateStatus':'FAILED'")
                .job(200, FOUR + ",'updateStatus':'FAILED','stopped':true")
                .job(300, FOUR + ",'updateStatus':'FAILED'");

        assertEpisodes(story.until(HOUR), "rollout", "100-100-200");
    }

    @Test
    void shouldTimeEachUpdateFromItsOwnStart() throws Exception {
        Story story = service(FOUR)
                .job(100, FOUR + ",'specVersion':1,'updating':true")
                .job(3000, FOUR + ",'specVersion':2,'updateStatus':'ROLLING_FORWARD'")
                .job(4000, FOUR + ",'specVersion':2,'updateStatus':'ROLL_FORWARD_PAUSED'");

        assertEpisodes(story.until(3 * HOUR), "rollout", "6600-6600");
    }

    @Test
    void shouldReportAnUpdateThatLeavesASystemJobNoNode() throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'n-a','datacenter':'east'")
                .job(0, "'type':'system'")
                .task(1, "a", "running")
                .task(100, "a", "killed", "'goal':'stop'")
                .job(100, "'type':'system','datacenters':['typo']")
                .job(500, "'type':'system'");

        assertEpisodes(story.until(HOUR), "rollout", "100-100-500");
    }

    @Test
    void shouldNotBlameAnUpdateForAPoolThatIsScaledToZero() throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'n-a','datacenter':'east'")
                .job(0, "'type':'system'")
                .task(1, "a", "running")
                .job(100, "'type':'system','datacenters':['east']")
                .add(500, "node", "'node':'n-a','deleted':true")
                .job(600, "'type':'system','datacenters':['east','west']");

        assertEpisodes(story.until(HOUR), "rollout");
    }

    @Test
    void shouldMissALaunchUntilAChildComes() throws Exception {
        Story story = child(new Story().job(0, HOURLY), 2 * HOUR, "a", "succeeded");

        assertEpisodes(story.until(2 * HOUR + 1800), "overdue", "3600-4200-7200");
    }

    @Test
    void shouldNotMissALaunchThatWasSkippedForARunThatThenSucceeds() throws Exception {
        Story story = child(new Story().job(0, HOURLY), HOUR, "a", "running");
        child(story, 2 * HOUR + 300, "a", "succeeded");

        assertEpisodes(story.until(3 * HOUR - 1), "overdue");
    }

    @Test
    void shouldAllowALongRunAsLongAsWithinSays() throws Exception {
        Story story = child(new Story().job(0, HOURLY), HOUR, "a", "running");

        assertEpisodes(story.until(DAY), "overdue", "7200-7800");
        assertEpisodes(story.until(DAY, "rules: {overdue: {within: 6h}}"), "overdue", "21600-22200");
    }

    @Test
    void shouldNotTakeTheMomentBeforeEachChildForAMissedLaunch() throws Exception {
        Story story = new Story().job(0, "'type':'batch','schedule':{'crons':['*/10 * * * * * *']}");
        for (int launch = 10; launch < 700; launch += 10) {
            child(story, launch + 1, "c" + launch, "succeeded");
        }

        assertEpisodes(story.until(700), "overdue");
    }

    @Test
    void shouldCountOnlyLaunchesSinceTheScheduleWasEnabled() throws Exception {
        Story story = new Story()
                .job(0, "'type':'batch','schedule':{'crons':['0 * * * *'],'enabled':false}")
                .job(5 * HOUR, HOURLY);

        assertEpisodes(story.until(7 * HOUR), "overdue", "21600-22200");
    }

    @Test
    void shouldRejectABadScheduleAndKeepItsJob() {
        String line = Story.line(0, "job", "'job':'web','schedule':{'crons':['soon']}");
        Decoded decoded = new LineDecoder(Schedulers.AUTO).decode(line.getBytes(StandardCharsets.UTF_8), null);

        assertThat(decoded.cause()).contains("schedule.crons", "cron expression");
        assertThat(decoded.updates()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'stopped':true", NONE, "'schedule':{'crons':['@yearly'],'enabled':false}"})
    void shouldMissARequiredJobForAsLongAsItIsOff(String off) throws Exception {
        Story story = new Story().job(0, "'required':true").job(100, "'required':true," + off);

        assertEpisodes(story.until(3 * DAY), "required", "100-160");
        assertEpisodes(story.until(HOUR, "rules: {required: {enabled: false}}"), "required");
        assertEpisodes(new Story().job(100, off).until(HOUR), "required");
    }

    @Test
    void shouldMissARemovedJobForARetention() throws Exception {
        Story story = new Story().job(0, "'required':true").job(100, "'deleted':true");

        assertEpisodes(story.until(3 * DAY), "required", "100-160-86500");
    }

    @Test
    void shouldNotMissChildrenThatAreCollected() throws Exception {
        Story story = child(new Story().job(0, "'type':'batch','launcher':true"), 10, "a", "succeeded")
                .add(100, "job", "'job':'web/a','deleted':true");

        assertEpisodes(story.until(HOUR, "rules: {required: {enabled: true}}"), "required");
    }
}
