package dev.muster.cli;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.BadSetting;
import dev.muster.job.Fit;
import dev.muster.job.Rig;
import dev.muster.job.Story;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.testing.Output;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ExplainCommandTest {
    @TempDir
    Path out;

    /** The job {@code web}, with two instances that serve. */
    private static Story serving(String fields) {
        return new Story()
                .job("0s", "'groups':[{'count':2}]" + fields)
                .task("0s", "0a", "running")
                .task("0s", "1a", "running");
    }

    private static Story systemJob() {
        Story story = new Story().job("0s", "'type':'system'");
        List.of("a", "b")
                .forEach(id -> story.add("0s", "node", "'node':'n-" + id + "'").task("0s", id, "running"));
        return story;
    }

    private void replay(Story story, String end, String settings, String... lostStreams) throws Exception {
        Output output = Rig.replayWhole(story.add(end, "heartbeat", "").lines(), settings);
        new Output(output.all().stream()
                        .filter(record -> !Set.of(lostStreams)
                                .contains(record.get("stream").asText()))
                        .toList())
                .writeTo(out);
    }

    private List<JsonNode> rules(String call) {
        return Called.command("explain", out, ("--json " + call).split(" "))
                .json()
                .get("rules")
                .valueStream()
                .toList();
    }

    private void assertRules(String call, String... entries) {
        Fit.assertRows(call, rules(call), Story.wanted(entries));
    }

    private static String setting(String key, String value, String from) {
        return "'%s':{'value':'%s','from':'%s'}".formatted(key, value, from);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'type':'service' | required availability crash-loop rollout degraded checks-unknown",
                "'type':'system' | required system-outage crash-loop coverage rollout checks-unknown",
                "'type':'sysbatch' | required crash-loop coverage rollout checks-unknown",
                "'type':'batch' | required crash-loop batch-failed pending rollout checks-unknown",
                "'type':'batch','schedule':{'cron':'@daily'} | required batch-failed overdue"
            })
    void shouldListTheRulesThatWatchThisKindOfJob(String fields, String rules) throws Exception {
        replay(new Story().job("0s", fields), "1s", "");

        assertThat(rules("web")).extracting(entry -> entry.get("rule").asText()).containsExactly(rules.split(" "));
    }

    @Test
    void shouldNameTheOriginOfEachSettingForEachGroup() throws Exception {
        replay(
                new Story()
                        .job(
                                "0s",
                                "'meta':{'team':'pay'},'groups':[{'name':'api','count':1,'maxUnavailable':'50%'},{'name':'db','count':1}]"),
                "10s",
                """
                rules: {availability: {for: 90s, maxUnavailable: 1}}
                overrides:
                  - {match: {meta: {team: shop}}, rules: {availability: {grace: 1m}}}
                  - {match: {group: db, meta: {team: "p*"}}, rules: {availability: {grace: 2m}}}
                  - {match: {group: db}, rules: {availability: {for: 0s}}}
                """);

        assertRules(
                "web --rule availability",
                "'group':'api','override':null,'state':'excused','excuse':'grace','excuseEnds':'%s','firesAt':'%s','settings':{%s,%s,%s}"
                        .formatted(
                                at("5m"),
                                at("6m30s"),
                                setting("for", "90s", "settings"),
                                setting("grace", "5m", "default"),
                                setting("maxUnavailable", "50%", "job")),
                "'group':'db','override':2,'excuseEnds':'%s','notes':['~Override 3 matches too'],'settings':{%s,%s,%s}"
                        .formatted(
                                at("2m"),
                                setting("for", "90s", "settings"),
                                setting("grace", "2m", "override 2"),
                                setting("maxUnavailable", "1", "settings")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "required | ,'required':true | | quiet | job",
                "required | | | off | default",
                "required | | rules: {required: {enabled: yes}} | quiet | settings",
                "required | ,'required':true | overrides: [{match: {}, rules: {required: {enabled: no}}}] | off | override 1",
                "availability | ,'stopped':true | | off | default",
                "availability | | rules: {availability: {maxUnavailable: none}} | off | default",
                "availability | | rules: {availability: {maxUnavailable: 100%}} | off | default",
                "degraded | | rules: {availability: {maxUnavailable: none}} | off | default",
                "degraded | | rules: {availability: {maxUnavailable: 100%}} | quiet | default",
                "pending | ,'type':'batch','queue':'q' | rules: {pending: {enabled: true}} | off | settings",
                "pending | ,'type':'batch','queue':'q' | overrides: [{match: {}, rules: {pending: {enabled: true}}}] | quiet | override 1",
                "batch-failed | ,'type':'batch','parent':'cron' | | off | default",
                "overdue | ,'type':'batch','schedule':{'cron':'@daily','enabled':false} | | off | default"
            })
    void shouldCallNoRuleQuietThatCannotFire(String rule, String fields, String settings, String state, String from)
            throws Exception {
        replay(serving(fields == null ? "" : fields), "1m", settings == null ? "" : settings);

        assertRules("web --rule " + rule, "'state':'%s','settings':{'enabled':{'from':'%s'}}".formatted(state, from));
    }

    @Test
    void shouldGiveThePresentSummaryOfAFiringRule() throws Exception {
        replay(
                serving("").task("10m", "0a", "failed").task("20m", "1a", "failed", "'exitCode':3"),
                "20m1s",
                "rules: {availability: {maxUnavailable: 0}}");

        assertRules(
                "web --rule MusterAvailability",
                "'state':'firing','since':'%s','firedAt':'%s','firesAt':null,'summary':'~2 of 2 .*; see task 1a'"
                        .formatted(at("10m"), at("11m")));
        assertThat(Output.of(out).rows("sla-violations", "rule", "availability"))
                .singleElement()
                .satisfies(row -> assertThat(row.get("summary").asText())
                        .contains("1 of 2")
                        .endsWith("; see task 0a."));
    }

    @Test
    void shouldFindARequiredJobThatWasRemoved() throws Exception {
        replay(new Story().job("0s", "'required':true").job("1m", "'deleted':true"), "1m10s", "");

        assertRules(
                "web",
                "'rule':'required','state':'waiting','firesAt':'%s','settings':{%s}"
                        .formatted(at("2m"), setting("enabled", "true", "job")));
    }

    @Test
    void shouldListTheNodesThatLackASystemJobAlsoWhereTheRuleIsOff() throws Exception {
        replay(
                systemJob().task("10m", "a", "failed").task("10m", "b", "failed"),
                "10m10s",
                "overrides: [{match: {node: n-b}, rules: {coverage: {enabled: false}}}]");

        assertRules(
                "web --rule coverage",
                "'node':'n-a','state':'waiting','firesAt':'%s','summary':'~see task a'".formatted(at("12m")),
                "'node':'n-b','state':'off','override':1");
        assertRules("web --rule system-outage", "'state':'waiting','summary':'~see task a'");
    }

    @Test
    void shouldExplainANode() throws Exception {
        replay(
                systemJob()
                        .add("5m", "node", "'node':'n-a','eligible':false")
                        .add("6m", "node", "'node':'n-a','eligible':false,'status':'down'"),
                "7m",
                "overrides: [{match: {node: n-a}, rules: {node-down: {shutdownGrace: 20m}}}]");

        assertRules(
                "--node n-a --rule node-down",
                "'node':'n-a','state':'excused','excuse':'grace','excuseEnds':'%s','firesAt':'%s','settings':{%s}"
                        .formatted(at("26m"), at("27m"), setting("shutdownGrace", "20m", "override 1")));
        assertRules(
                "--node n-b",
                "'rule':'node-down','state':'quiet'",
                "'rule':'node-unhealthy','state':'quiet'",
                "'rule':'device-unhealthy','state':'quiet'",
                "'rule':'coverage','job':'web','state':'quiet'");
    }

    @Test
    void shouldForecastThatANodeWhichHangsInItsStartIsNotBack() throws Exception {
        Story story = new Story()
                .add("0s", "node", "'node':'a'")
                .add("0s", "node", "'node':'b'")
                .add("10m", "node", "'node':'a','status':'down'")
                .add("19m50s", "node", "'node':'b','status':'down'")
                .add("20m", "node", "'node':'a','status':'initializing'")
                .add("20m", "node", "'node':'b','status':'initializing'");
        replay(story, "20m10s", "");

        assertRules(
                "--node a --rule node-down",
                "'state':'firing','reason':'~too short to resolve','summary':'~is initializing'");
        assertRules(
                "--node b --rule node-down",
                "'state':'excused','excuseEnds':'%s','firesAt':'%s'".formatted(at("20m30s"), at("20m50s")));
        assertThat(story.until("1h").rows("sla-violations"))
                .extracting(row ->
                        row.get("state").asText() + " " + row.get("firedAt").asText())
                .containsExactlyInAnyOrder("firing " + at("11m"), "firing " + at("20m50s"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "availability | ,'type':'service' | lets 2 be missing. But it fires if nothing serves",
                "rollout | ,'rollout':{'started':'2026-03-02T10:00:00Z'} | under way since 2026-03-02 10:00:00 UTC"
            })
    void shouldSayWhatWouldMakeAQuietRuleFire(String rule, String fields, String reason) throws Exception {
        replay(serving(fields), "1m", "rules: {availability: {maxUnavailable: 2}}");

        assertRules("web --rule " + rule, "'state':'quiet','reason':'~" + reason + "'");
    }

    @Test
    void shouldNotClaimThatSysbatchWorkHasRunOnANodeThatItPassedOver() throws Exception {
        replay(
                new Story()
                        .add("0s", "node", "'node':'n','eligible':false")
                        .job("1s", "'type':'sysbatch'")
                        .add("1m", "node", "'node':'n'"),
                "10m",
                "");

        assertRules("web --rule coverage", "'node':'n','state':'quiet','reason':'~It has not run there'");
    }

    static Stream<Arguments> untrusted() {
        Instant now = Instant.now();
        return Stream.of(
                Arguments.of(Given.source(SourceState.STALE, now), "unknown"),
                Arguments.of(Given.source(SourceState.CATCHING_UP, now), "unknown"),
                Arguments.of(Given.source(SourceState.LIVE, now.minusSeconds(7200)), "unknown"),
                Arguments.of(
                        SourcesRowBuilder.builder(Given.live())
                                .incomplete(List.of("kafka"))
                                .build(),
                        "waiting"),
                Arguments.of(
                        SourcesRowBuilder.builder(Given.live())
                                .quiet(List.of("kafka"))
                                .build(),
                        "waiting"));
    }

    @ParameterizedTest
    @MethodSource("untrusted")
    void shouldCallNothingQuietUnlessTheSourcesAreTrusted(SourcesRow source, String degraded) throws Exception {
        replay(serving("").task("10m", "0a", "failed"), "10m10s", "", "sources");
        new WrittenOutput(out).write(source);

        assertRules("web --stale-after 1h --rule availability", "'state':'unknown','lastKnown':'quiet'");
        assertThat(rules("web --stale-after 1h --rule degraded"))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.get("state").asText()).isEqualTo(degraded);
                    assertThat(entry.has("firesAt")).isEqualTo(degraded.equals("waiting"));
                });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | rule-states rule-settings | as that of Muster 0.2.0",
                "streams: [job-stats, client-status, job-coverage, parent-stats, node-status, device-stats, sla-violations, rule-settings] | none | leaves out rule-states"
            })
    void shouldKnowOnlyTheViolationsWithoutItsStreams(String settings, String lost, String doubt) throws Exception {
        replay(serving("").task("10m", "0a", "failed").task("10m", "1a", "failed"), "12m", settings, lost.split(" "));

        assertRules("web --rule availability", "'state':'firing','summary':'~2 of 2'");
        assertRules("web --rule degraded", "'state':'unknown','lastKnown':null");
        assertThat(Called.command("explain", out, "web").out()).contains(doubt).doesNotContain(": quiet");
    }

    @Test
    void shouldCallARuleFiringOnceItsViolationIsReadThoughItsStateLags() {
        new WrittenOutput(out)
                .write(
                        Given.ended(),
                        Given.service("web", 1, 0, 0),
                        Given.ruleState("web", RuleStateRow.State.WAITING)
                                .since(Given.END)
                                .build(),
                        Given.violation("web", Given.END).build());

        assertRules("web --rule availability", "'state':'firing'");
    }

    @Test
    void shouldPrintTheMostPressingRuleFirst() throws Exception {
        replay(serving("").task("10m", "0a", "failed"), "10m10s", "rules: {degraded: {for: 5m}}");

        assertThat(Called.command("explain", out, "web").out())
                .containsSubsequence(
                        "Replay, ended at 2026-03-02 10:10:10 UTC",
                        "degraded: waiting\n",
                        "If nothing changes, it fires at 2026-03-02 10:15:00 UTC (in 4m50s).\n",
                        "  From the settings: for 5m\n",
                        "availability: quiet\n  1 of 2 instances serve, and the budget lets 1 be missing.\n",
                        "required: off\n");
    }

    @Test
    void shouldNameTheRulesThatWatchAJobIfTheOneAskedForDoesNot() throws Exception {
        replay(new Story().job("0s", "'type':'batch'"), "1s", "");

        assertThat(rules("web --rule availability")).isEmpty();
        assertThat(Called.command("explain", out, "web", "--rule", "availability")
                        .out())
                .contains("The rule availability does not watch it. These do: required, crash-loop, batch-failed,");
    }

    @Test
    void shouldEscapeNames() {
        new WrittenOutput(out).write(Given.ended()).write(Given.nastyRows());

        assertThat(Called.command("explain", out, "<script>").out())
                .contains(Given.NASTY_SHOWN)
                .doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--json | give either JOB or --node",
                "web --node n | give either JOB or --node",
                "web --rule uptime | --rule uptime is no rule; the rules are availability, ",
                "shop | no job \"shop\" is known"
            })
    void shouldRefuseAWrongCall(String call, String complaint) {
        new WrittenOutput(out).write(Given.ended(), Given.service("web", 1, 1, 0));

        assertThatThrownBy(() -> Called.command("explain", out, call.split(" ")))
                .isInstanceOf(BadSetting.class)
                .hasMessageStartingWith(complaint);
    }

    @Test
    void shouldNotGiveTheGeneralBudgetForAJobWhoseOwnDoesNotFitItsRow() throws Exception {
        String groups = IntStream.range(0, 21)
                .mapToObj(i -> "{'name':'" + i + "x".repeat(1000) + "','count':0,'maxUnavailable':1}")
                .collect(Collectors.joining(","));
        replay(new Story().job("0s", "'groups':[" + groups + "]"), "1m", "");

        assertThat(rules("web --rule availability"))
                .hasSize(21)
                .allMatch(rule ->
                        rule.get("settings").has("for") && !rule.get("settings").has("maxUnavailable"));
    }
}
