package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The disruption gate inside the job. */
class GateTest {
    private static Story three() {
        return new Story()
                .job(0, "'groups':[{'count':3,'maxUnavailable':1}]")
                .task(1, "0a", "running")
                .task(1, "1a", "running")
                .task(1, "2a", "running");
    }

    private static String request(String id, String changes) {
        return "'request':'" + id + "','job':'web','changes':[" + changes + "]";
    }

    private static void assertAnswer(Story story, String changes, String answer) throws Exception {
        Output output = story.add(100, "disruption", request("asked", changes)).until(100);
        Fit.assertRows("decision", output.rows("disruption-decisions", "request", "asked"), Story.wanted(answer));
    }

    @ParameterizedTest
    @CsvSource({
        "maintenance, denied",
        "sla-aware-restart, denied",
        "update, allowed",
        "failure, allowed",
        "restart, allowed"
    })
    void shouldRefuseOnlyGatedReasonsAtTheBudget(String reason, String verdict) throws Exception {
        assertAnswer(
                three().task(50, "0a", "killed", "'reason':'preemption'"),
                "{'instance':1,'reason':'" + reason + "'}",
                "'" + verdict + "':[1]");
    }

    @Test
    void shouldAnswerRetryForWhatItDoesNotKnow() throws Exception {
        String maintenance = "{'instance':0,'reason':'maintenance'}";
        assertAnswer(
                three().task(50, "0a", "unknown"),
                "{'instance':0},{'instance':9,'reason':'maintenance'}",
                "'retry':[0,9]");
        assertAnswer(new Story(), maintenance, "'retry':[0]");
        assertAnswer(
                new Story().job(0, "'groups':[{'count':1}]").task(1, "unnumbered", "running"),
                maintenance,
                "'retry':[0]");
    }

    @Test
    void shouldShowAReservationOnlyWhileItsInstanceStillServes() throws Exception {
        Story story = three().add(10, "disruption", request("r", "{'instance':0,'reason':'maintenance'}"));

        Output reserved = story.until(10);
        Fit.assertRows(
                "reserved",
                reserved.rows("job-stats"),
                Story.wanted("'groups':{'default':{'reserved':1,'unavailable':0}}"));
        Fit.assertRows(
                "on its node",
                reserved.rows("client-status", "node", "n-0a"),
                Story.wanted("'reserved':{'default':1}"));
        Fit.assertRows(
                "down",
                story.task(20, "0a", "killed").until(20).rows("job-stats"),
                Story.wanted("'groups':{'default':{'reserved':0,'unavailable':1}}"));
    }

    @ParameterizedTest
    @CsvSource({"sla-aware-restart, allowed", "maintenance, denied"})
    void shouldTakeARestartInPlaceAsTheNewRunOnlyIfARestartWasAskedFor(String reason, String verdict) throws Exception {
        Story story = three().add(10, "disruption", request("r", "{'instance':0,'reason':'" + reason + "'}"))
                .task(20, "0a", "running", "'restarts':1");

        assertAnswer(story, "{'instance':1,'reason':'maintenance'}", "'" + verdict + "':[1]");
    }

    @ParameterizedTest
    @CsvSource({"LIVE, 0, allowed", "LIVE, 11, retry", "CATCHING_UP, 0, retry", "STALE, 0, retry"})
    void shouldAnswerRetryUnlessTheSourceIsLive(SourceState state, int silentSeconds, String verdict) throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, null))) {
            for (String line : three().lines()) {
                rig.feed(line);
            }
            rig.feed(Update.of(SourceStatus.of("source", state).lastHeard(0L).build()));
            rig.passOnTheWall(Duration.ofSeconds(silentSeconds));
            rig.feed(Story.line(10, "disruption", request("r", "{'instance':0,'reason':'maintenance'}")));

            Fit.assertRows("decision", rig.rows("disruption-decisions"), Story.wanted("'" + verdict + "':[0]"));
        }
    }

    /** Askers carry out what they are allowed at their own pace, and the test keeps its own account of what is down. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void shouldNeverAllowMoreThanTheBudget(long seed) throws Exception {
        Random random = new Random(seed);
        int count = 3 + random.nextInt(6);
        int budget = 1 + random.nextInt(count - 1);
        int[] run = new int[count];
        Set<Integer> allowed = new TreeSet<>();
        Set<Integer> down = new TreeSet<>();
        int mostSpent = 0;
        try (Rig rig = new Rig("reservation: 1h")) {
            rig.feed(Story.line(
                    0, "job", "'job':'web','groups':[{'count':" + count + ",'maxUnavailable':" + budget + "}]"));
            for (int i = 0; i < count; i++) {
                rig.feed(task(0, i, 0, "running"));
            }
            for (int second = 1; second < 300; second++) {
                int instance = random.nextInt(count);
                if (random.nextBoolean()) {
                    String id = "r" + second;
                    String reason = random.nextBoolean() ? "maintenance" : "sla-aware-restart";
                    rig.feed(Story.line(
                            second,
                            "disruption",
                            request(
                                    id,
                                    "{'instance':%d,'reason':'%s'},{'instance':%d,'reason':'%s'}"
                                            .formatted(instance, reason, (instance + 1) % count, reason))));
                    rig.rows("disruption-decisions").stream()
                            .filter(row -> row.get("request").asText().equals(id))
                            .forEach(row -> row.get("allowed").forEach(number -> allowed.add(number.asInt())));
                } else if (down.remove(instance)) {
                    allowed.remove(instance);
                    rig.feed(task(second, instance, ++run[instance], "running"));
                } else if (allowed.contains(instance)) {
                    down.add(instance);
                    rig.feed(task(second, instance, run[instance], "killed"));
                }
                mostSpent = Math.max(mostSpent, allowed.size());
                assertThat(rig.rows("job-stats")
                                .get(0)
                                .at("/groups/default/unavailable")
                                .asInt())
                        .isEqualTo(down.size());
            }
        }
        assertThat(mostSpent).isEqualTo(budget);
    }

    private static String task(int second, int instance, int run, String state) {
        return Story.line(
                second,
                "task",
                "'job':'web','task':'%d-%d','instance':%d,'node':'n','state':'%s'"
                        .formatted(instance, run, instance, state));
    }
}
