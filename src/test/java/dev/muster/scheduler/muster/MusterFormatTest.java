package dev.muster.scheduler.muster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.input.Decoded;
import dev.muster.job.Story;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Health;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MusterFormatTest {
    private static final String TASK = "'kind':'task','job':'j','task':'t','time':1";

    private static Decoded decode(String line, Instant arrival) {
        return new LineDecoder(Schedulers.AUTO)
                .decode(line.replace('\'', '"').getBytes(StandardCharsets.UTF_8), arrival);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'kind':'hunter2','time':1} | kind must be one of job, task",
                "{'kind':'job','job':'j'} | time is missing",
                "{'kind':'job','job':'j','time':'2026-03-02T10:00:00'} | time must be a time with a zone, but has none",
                "{'kind':'job','job':'j','time':1772445600000000000} | time must be in epoch milliseconds, but looks like nanoseconds",
                "{'kind':'job','job':'j','time':'2026-03-02'} | time must be a time with a zone, but has none",
                "{'kind':'job','job':'j','time':'2026-02-30T10:00:00Z'} | time must be a day and a time of day that exist",
                "{'kind':'job','job':'j','time':'03/02/2026 10:00'} | time must be an RFC 3339 time",
                "{'kind':'job','job':'j','time':'2026-03-02T10:00:00ZZ'} | time must be an RFC 3339 time",
                "{'kind':'job','job':'j','time':'2026-03-02T10:00:00zZ'} | time must be an RFC 3339 time",
                "{'kind':'job','job':'j','time':'2026-03-02T10:00:00+01:00Z'} | time must be an RFC 3339 time",
                "{'kind':'job','job':'j','time':1772445600} | time must be in epoch milliseconds, but looks like seconds",
                "{'kind':'job','job':'j','time':'1772445600.25'} | time must be in epoch milliseconds, but looks like seconds",
                "{'kind':'job','job':'j','time':1772445600000000} | time must be in epoch milliseconds, but looks like microseconds",
                "{'kind':'job','job':'j','time':20260302100000} | time must be an RFC 3339 time",
                "{'kind':'job','job':1.2e21,'time':1} | job must be a string",
                "{'kind':'job','job':'','time':1} | job must be a string that is not empty",
                "{'kind':'job','job':'j','time':1,'groups':[{'count':'hunter2'}]} | groups[0].count must be a whole number",
                "{'kind':'job','job':'j','time':1,'groups':[{},{}]} | groups must be a list with distinct names",
                "{'kind':'job','job':'j','time':1,'groups':[{'maxUnavailable':-1}]} | groups[0].maxUnavailable must be a count",
                "{" + TASK + ",'state':'hunter2'} | state must be one of pending",
                "{" + TASK + ",'state':'running','instance':1.5} | instance must be a whole number",
                "{" + TASK + ",'state':'running','healthy':'yes'} | healthy must be true or false",
                "{" + TASK
                        + ",'state':'running','resources':{'ports':['hunter2:0']}} | resources.ports[0] must be a port",
                "{'kind':'job','job':'j','time':1,'type':'hunter2'} | type must be one of service",
                "{'kind':'node','node':'n','time':1,'status':'hunter2'} | status must be one of initializing",
                "{'kind':'disruption','request':'r','job':'j','time':1,'changes':[{'instance':0,'reason':'hunter2'}]} | changes[0].reason must be one of",
                "{'kind':'node','node':'n','time':1,'attributes':{'hunter2':[]}} | attributes.* must be a string",
                "{'kind':'disruption','request':'r','job':'j','time':1} | changes is missing",
                "{'kind':'heartbeat','time':1 hunter2} | not valid JSON near column",
                "{'password':hunter2} | not valid JSON near column",
                "['hunter2'] | it is not a JSON object",
                "{'hunter2':1} | it has no"
            })
    void shouldRejectWithThePlaceAndWithoutTheValue(String line, String cause) {
        Decoded decoded = decode(line, null);

        assertThat(decoded.cause()).startsWith(cause).doesNotContain("hunter2");
        assertThat(decoded.updates()).isEmpty();
        assertThat(decoded.newest()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"job, status", "job, updateStatus", "task, goal", "task, reason"})
    void shouldLoseOnlyAnOptionalFieldToAnUnknownWord(String kind, String field) {
        String line = "{'kind':'" + kind + "','job':'j','task':'t','time':1,'state':'failed'";

        Decoded decoded = decode(line + ",'" + field + "':'hunter2'}", null);

        assertThat(decoded.cause()).startsWith(field + " must be one of").doesNotContain("hunter2");
        assertThat(decoded.updates())
                .hasSize(1)
                .isEqualTo(decode(line + "}", null).updates());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1772445600000",
                "1.7724456e12",
                "'1772445600000'",
                "1772445600000.25",
                "'2026-03-02T10:00Z'",
                "'2026-03-02 05:00:00-05'",
                "'2026-03-02T15:30:00+0530'",
                "'2026-03-02 10:00:00 UTC'",
                "'2026-03-02 11:00:00,0000000001 +0100 CET'",
                "'2026-03-02T10:00:00Z'",
                "'2026-03-02t11:00:00.000+01:00'",
                "'2026-03-02 10:00:00Z'"
            })
    void shouldReadEverySpellingOfATime(String time) {
        assertThat(decode("{'kind':'heartbeat','time':" + time + "}", null).newest())
                .isEqualTo("2026-03-02T10:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "2.0", "'2'"})
    void shouldReadEverySpellingOfABudget(String budget) {
        Decoded decoded =
                decode("{'kind':'job','job':'j','time':1,'groups':[{'maxUnavailable':" + budget + "}]}", null);

        assertThat(decoded.updates().get(0).job().groups().get(0).budget()).isEqualTo(new Budget(Budget.Kind.COUNT, 2));
    }

    @Test
    void shouldReadUtcTimesAsTheJdkDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long unit = (long) Math.pow(1000, i % 4);
            Instant time =
                    Instant.ofEpochSecond(random.nextLong(1L << 37), random.nextInt(1_000_000_000) / unit * unit);

            assertThat(decode("{'kind':'heartbeat','time':'" + time + "'}", null)
                            .newest())
                    .isEqualTo(time);
        }
    }

    @Test
    void shouldTakeNumbersAsIdsAndKeepTheDigitsOfAttributes() {
        assertThat(decode(
                                "{'kind':'task','time':1,'job':12,'task':7.0,'node':12345678901234567890,'state':'running'}",
                                null)
                        .updates())
                .extracting(
                        update -> update.task().job().job(),
                        update -> update.task().id(),
                        update -> update.task().node())
                .containsExactly(tuple("12", "7", "12345678901234567890"));
        assertThat(decode("{'kind':'node','time':1,'node':'n','attributes':{'v':1.10}}", null)
                        .updates()
                        .get(0)
                        .node()
                        .attributes())
                .containsEntry("v", "1.10");
    }

    @Test
    void shouldNotLetAHeartbeatVouchForLaterUpdatesOfItsMessage() {
        String update = "{'kind':'node','node':'n','time':5}";

        assertThat(decode("[" + update + ",{'kind':'heartbeat','time':5}]", null)
                        .isHeartbeat())
                .isTrue();
        assertThat(decode("[{'kind':'heartbeat','time':4}," + update + "]", null)
                        .isHeartbeat())
                .isFalse();
    }

    @Test
    void shouldTakeTheTransportsTimeIgnoreUnknownFieldsAndNeedNoStateToDelete() {
        Decoded decoded =
                decode("{'kind':'task','job':'j','task':'t','deleted':true,'node':null,'colour':[1]}", Instant.EPOCH);

        assertThat(decoded.updates())
                .singleElement()
                .extracting(
                        update -> update.task().stamp(), update -> update.task().deleted())
                .containsExactly(new Stamp(0, Instant.EPOCH), true);
    }

    @Test
    void shouldRejectABadScheduleAndKeepItsJob() {
        String line = Story.line("0s", "job", "'job':'web','schedule':{'crons':['soon']}");
        Decoded decoded = new LineDecoder(Schedulers.AUTO).decode(line.getBytes(StandardCharsets.UTF_8), null);

        assertThat(decoded.cause()).contains("schedule.crons", "cron expression");
        assertThat(decoded.updates()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'awaitingHealth':true                | AWAITED
            'awaitingHealth':true,'healthy':true | HEALTHY
            'mainDown':true,'healthy':true       | MAIN_DOWN
            'mainDown':false                     | UNCHECKED
            """)
    void shouldSayEveryHealthThatNomadCan(String fields, Health health) {
        assertThat(decode("{" + TASK + ",'state':'running'," + fields + "}", null)
                        .updates()
                        .get(0)
                        .task()
                        .health())
                .isEqualTo(health);
    }

    @ParameterizedTest
    @CsvSource({"failed, true", "running, false"})
    void shouldAbandonOnlyATaskThatHasEnded(String state, boolean abandoned) {
        String fields = "'abandoned':true,'nextTry':9,'previous':'s','killTimeout':30,'retired':true";

        assertThat(decode("{" + TASK + ",'state':'" + state + "'," + fields + "}", null)
                        .updates()
                        .get(0)
                        .task())
                .returns(abandoned, task -> task.abandoned())
                .returns(abandoned, task -> task.nextTry() == null)
                .returns("s", task -> task.previous())
                .returns(30_000L, task -> task.killTimeoutMillis())
                .returns(true, task -> task.retired());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"['docker'] | \"\"", "{'docker':'no daemon'} | no daemon"})
    void shouldReadWhatAilsANode(String drivers, String description) {
        String line =
                "{'kind':'node','node':'n','time':9,'joined':5,'retiring':true,'unhealthyDrivers':" + drivers + "}";

        assertThat(decode(line, null).updates().get(0).node())
                .returns(Map.of("docker", description), node -> node.unhealthyDrivers())
                .returns(Instant.ofEpochMilli(5), node -> node.joinedAt())
                .returns(true, node -> node.retiring());
    }
}
