package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.Decoded;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What decides who hears of a violation: its job's meta. */
class OwnersTest {
    private static final String TEAM = "meta: {labels: [team]}\n";
    private static final String ONE = "'groups':[{'count':1}],";

    private static List<String> labels(List<JsonNode> violations) {
        return violations.stream()
                .map(row -> row.path("job").asText() + " "
                        + row.path("labels").toString().replace("\"", ""))
                .toList();
    }

    private static List<String> labels(Output output) {
        return labels(output.rows("sla-violations"));
    }

    /** A service, a system job, a periodic job and a job set, each of which gets into trouble after the fifth line. */
    private static Story everyKind() {
        String meta = "'meta':{'team':'pay','tier':'gold'}";
        String failed = "'type':'batch','status':'dead','parent':";
        return new Story()
                .job(0, ONE + meta)
                .add(0, "job", "'job':'logs','type':'system'," + meta)
                .add(0, "job", "'job':'cron','type':'batch','launcher':true," + meta)
                .add(0, "job", "'job':'set/1','type':'batch','parent':'set'," + meta)
                .add(0, "task", "'job':'set/1','task':'s','node':'n','state':'running'")
                .add(1, "node", "'node':'n'")
                .task(1, "0", "failed")
                .add(1, "task", "'job':'cron/1','task':'c','node':'n','state':'failed'")
                .add(1, "job", "'job':'cron/1'," + failed + "'cron'")
                .add(1, "task", "'job':'set/1','task':'s','node':'n','state':'failed'")
                .add(1, "job", "'job':'set/1'," + failed + "'set'," + meta);
    }

    private static void restore(Rig rig, String settings) throws Exception {
        Policy policy = Rig.policy(settings);
        rig.restore(config -> new StageConfig("default", policy, 0, 1, "test"));
        rig.pass(Duration.ofMillis(1));
    }

    private static void feed(Rig rig, List<String> lines) throws Exception {
        for (String line : lines) {
            rig.feed(line);
        }
    }

    @Test
    void shouldLabelAndMatchEveryKindOfJob() throws Exception {
        Output output = everyKind()
                .until(200, TEAM + "overrides: [{match: {meta: {tier: 'g*'}}, labels: {team: ops, vip: 'yes'}}]");

        assertThat(labels(output))
                .containsExactlyInAnyOrder(
                        "web {team:pay,vip:yes}",
                        "logs {team:pay,vip:yes}",
                        "cron {team:pay,vip:yes}",
                        "set {team:pay,vip:yes}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'team':7}            | {team:7}
            {'team':' '}          | {team:ops}
            {'team':null}         | {team:ops}
            {'team':['a']}        | {team:ops}
            {'Team':'pay'}        | {team:ops}
            """)
    void shouldFallBackOnTheOverrideForAValueOfNoUse(String meta, String labels) throws Exception {
        Output output = new Story()
                .job(0, ONE + "'meta':" + meta)
                .until(400, TEAM + "overrides: [{match: {meta: {tier: '*'}}}, {match: {}, labels: {team: ops}}]");

        assertThat(labels(output)).containsExactly("web " + labels);
    }

    @Test
    void shouldLoseOnlyTheMetaIfItIsNoObject() {
        Decoded decoded = OneJob.decode(Output.json(Story.line(0, "job", "'job':'web','meta':['pay']")));

        assertThat(decoded.cause()).isEqualTo("meta must be a JSON object");
        assertThat(decoded.updates()).hasSize(1);
    }

    @Test
    void shouldTakeFromTheFailedChildWhatItsParentLacks() throws Exception {
        String child = "'type':'batch','parent':'cron','meta':{'team':'x','asker':";
        Output output = new Story()
                .add(0, "job", "'job':'cron','type':'batch','launcher':true,'meta':{'team':'old'}")
                .add(1, "job", "'job':'cron','type':'batch','launcher':true,'meta':{'team':'pay'}")
                .add(2, "task", "'job':'cron/1','task':'a','node':'n','state':'failed'")
                .add(2, "job", "'job':'cron/1','status':'dead'," + child + "'ann'}")
                .add(3, "job", "'job':'cron/2'," + child + "'bob'}")
                .until(60, "meta: {labels: [team, asker]}");

        assertThat(labels(output)).containsExactly("cron {asker:ann,team:pay}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", TEAM})
    void shouldNotStoreAKeyThatTheSettingsDoNotOrNoLongerName(String first) throws Exception {
        try (Rig rig = new Rig(first)) {
            List<String> lines = everyKind().lines();
            feed(rig, lines.subList(0, 5));
            restore(rig, "");
            restore(rig, TEAM);
            feed(rig, lines.subList(5, lines.size() - 1));
            rig.feed(Story.line(1, "job", "'job':'set/1','type':'batch','status':'dead','parent':'set'"));
            rig.pass(Duration.ofSeconds(200));

            assertThat(labels(rig.rows("sla-violations")))
                    .containsExactlyInAnyOrder("web {}", "logs {}", "cron {}", "set {}");
        }
    }

    @Test
    void shouldKeepMetaOverARestoreAndTheLabelsOfAFiringEpisodeOverAnyChange() throws Exception {
        try (Rig rig = new Rig(TEAM)) {
            List<String> lines = everyKind().lines();
            feed(rig, lines.subList(0, 5));
            restore(rig, TEAM);
            feed(rig, lines.subList(5, lines.size()));
            rig.pass(Duration.ofSeconds(200));
            restore(rig, "meta: {labels: [tier]}");
            rig.feed(Story.line(300, "job", "'job':'web'," + ONE + "'meta':{'team':'new','tier':'new'}"));
            rig.pass(Duration.ofSeconds(1));

            assertThat(labels(rig.rows("sla-violations")))
                    .containsExactlyInAnyOrder(
                            "web {team:pay}", "logs {team:pay}", "cron {team:pay}", "set {team:pay}");
        }
    }
}
