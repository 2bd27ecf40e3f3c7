package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.update.Update;
import dev.muster.rules.PolicyBuilder;
import dev.muster.runtime.StageConfig;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the stages enter in the journal. */
class JournalTest {
    private static final String ON = "journal: true\n";

    @TestFactory
    Stream<DynamicTest> shouldReplayToTheRowsOfEachScenario() {
        return Scenario.ALL.stream()
                .filter(scenario -> scenario.parts().stream().noneMatch(part -> part.has("rejects")))
                .map(scenario -> DynamicTest.dynamicTest(
                        scenario.name(),
                        () -> RoundTrip.assertSameRows(
                                scenario.input(), scenario.settings().replace(ON, ""))));
    }

    static List<String> recordings() throws IOException {
        Path resources = Path.of("src/test/resources");
        try (Stream<Path> files = Files.walk(resources)) {
            return files.map(file -> resources.relativize(file).toString())
                    .filter(name -> name.startsWith("nomad/recordings/") || name.startsWith("schedulers/"))
                    .filter(name -> name.endsWith(".ndjson.gz"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void shouldReplayToTheRowsOfEachSchedulersRecording(String name) throws Exception {
        RoundTrip.assertSameRows(
                Replay.resource(name),
                "rules: {availability: {for: 0s, grace: 5s}, coverage: {for: 0s}, pending: {for: 5s}, node-down: {for: 0s}}");
    }

    @Test
    void shouldHoldOnlyTheMetaThatTheSettingsOrAConstraintName() throws Exception {
        Output output = Rig.replay(lines("""
                        {'kind':'node','time':'2026-03-02T10:00:00Z','node':'n1','attributes':{'meta.rack':'r7','meta.token':'hunter2'}}
                        {'kind':'node','time':'2026-03-02T10:00:00Z','node':'n2'}
                        {'kind':'job','time':'2026-03-02T10:01:00Z','job':'a','meta':{'team':'web','password':'hunter2'}}
                        {'kind':'job','time':'2026-03-02T10:02:00Z','job':'b','constraints':[{'attribute':'${meta.rack}','value':'r1'}]}
                        {'kind':'job','time':'2026-03-02T10:03:00Z','job':'b','deleted':true}
                        """), ON + "meta: {labels: [team]}");

        assertThat(String.join("\n", RoundTrip.journal(output)))
                .contains("\"team\":\"web\"")
                .doesNotContain("hunter2");
        assertThat(output.records("journal"))
                .filteredOn(line -> line.has("node"))
                .map(line -> line.get("node").asText() + " "
                        + line.get("time").asText().substring(11, 16) + " "
                        + line.path("attributes").path("meta.rack").asText())
                .containsExactlyInAnyOrder("n1 10:00 ", "n2 10:00 ", "n1 10:02 r7", "n1 10:03 ");
    }

    @Test
    void shouldEndEachThingsLinesWithItsPresentState() throws Exception {
        Output output = Rig.replay(lines("""
                        {'kind':'task','time':'2026-03-02T10:05:00Z','job':'a','task':'t','state':'failed'}
                        {'kind':'task','time':'2026-03-02T10:01:00Z','job':'a','task':'t','state':'running'}
                        {'kind':'task','time':'2026-03-02T10:06:00Z','job':'purged','task':'p','state':'running'}
                        {'kind':'job','time':'2026-03-02T10:07:00Z','job':'purged','deleted':true}
                        """), ON);

        JsonNode last = output.records("journal").stream()
                .filter(line -> line.path("task").asText().equals("t"))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        assertThat(last.get("state").asText()).isEqualTo("failed");
        assertThat(last.get("started").asText()).isEqualTo("2026-03-02T10:01:00Z");
        assertThat(output.rows("journal"))
                .map(line -> line.get("key").asText())
                .containsExactly("default/task/default/a/t");
    }

    @Test
    void shouldNotGrowByListingsThatChangeNothingAndStillOrderByTheirStamps() throws Exception {
        List<String> input = new ArrayList<>();
        for (int minute = 10; minute < 20; minute++) {
            input.addAll(lines("""
                    {'kind':'node','time':'2026-03-02T10:%1$d:00Z','node':'n1'}
                    {'kind':'job','time':'2026-03-02T10:%1$d:00Z','job':'a','groups':[{'count':2}]}
                    {'kind':'task','time':'2026-03-02T10:%1$d:00Z','job':'a','task':'t','node':'n1','state':'running'}
                    {'kind':'task','time':'2026-03-02T10:%1$d:00Z','job':'a','task':'u','node':'n1','state':'running'}
                    """.formatted(minute)));
        }
        assertThat(Rig.replay(input, ON).records("journal")).hasSize(4);

        input.addAll(lines("""
                {'kind':'task','time':'2026-03-02T10:15:30Z','job':'a','task':'t','node':'n1','state':'failed'}
                {'kind':'job','time':'2026-03-02T10:15:30Z','job':'a','deleted':true}
                {'kind':'heartbeat','time':'2026-03-02T10:30:00Z'}
                """));
        RoundTrip.assertSameRows(input, "rules: {crash-loop: {restarts: 1}}");
    }

    @Test
    void shouldLeaveNothingCurrentOfWhatHasExpired() throws Exception {
        try (Rig rig = new Rig(ON)) {
            for (String line : lines("""
                    {'kind':'job','time':'2026-03-02T10:00:00Z','job':'a','type':'batch','status':'dead'}
                    {'kind':'task','time':'2026-03-02T10:00:00Z','job':'a','task':'t','state':'succeeded'}
                    {'kind':'disruption','time':'2026-03-02T10:00:00Z','job':'a','request':'r','changes':[]}
                    {'kind':'maintenance','time':'2026-03-02T10:00:00Z','id':'w','until':'2026-03-02T11:00:00Z','match':{}}
                    """)) {
                rig.feed(line);
            }
            rig.pass(Duration.ofHours(1));
            assertThat(rig.output().rows("journal"))
                    .map(line -> line.get("kind").asText())
                    .containsExactly("job", "maintenance", "task");

            rig.pass(Duration.ofDays(2));

            assertThat(rig.output().rows("journal")).isEmpty();
        }
    }

    @Test
    void shouldRepeatAllStateForAJournalThatBeginsAtARestore() throws Exception {
        try (Rig rig = new Rig("")) {
            for (String line : lines("""
                    {'kind':'node','time':'2026-03-02T10:00:00Z','node':'n1'}
                    {'kind':'job','time':'2026-03-02T10:00:00Z','job':'a'}
                    {'kind':'task','time':'2026-03-02T10:00:00Z','job':'a','task':'t','state':'starting'}
                    {'kind':'task','time':'2026-03-02T10:00:40Z','job':'a','task':'t','state':'running'}
                    {'kind':'maintenance','time':'2026-03-02T10:01:00Z','id':'w','until':'2026-03-02T11:00:00Z','match':{}}
                    """)) {
                rig.feed(line);
            }
            rig.pass(Duration.ofMinutes(1));
            rig.restore(JournalTest::withJournal);

            rig.feed(
                    "{\"kind\":\"task\",\"time\":\"2026-03-02T10:05:00Z\",\"job\":\"a\",\"task\":\"u\",\"state\":\"pending\"}");

            List<JsonNode> carried = rig.repeats().records("journal");
            assertThat(carried)
                    .allMatch(line -> line.get("carried").asBoolean())
                    .map(line ->
                            line.get("kind").asText() + line.path("timeToServe").asText())
                    .containsExactlyInAnyOrder("node", "job", "task40.0", "maintenance");
            assertThat(rig.output().records("journal"))
                    .map(line -> line.get("task").asText())
                    .containsExactly("u");
        }
    }

    /** Its only instance takes 5 minutes to serve, so a release may take 10, also in a replay that saw no earlier one. */
    @Test
    void shouldExcuseAReleaseByTheTimeToServeThatASnapshotGives() throws Exception {
        String story = """
                {'stream':'journal','kind':'job','time':'2026-03-02T10:00:00Z','job':'a','groups':[{'count':1}],'carried':true}
                {'stream':'journal','kind':'task','time':'2026-03-02T10:00:00Z','job':'a','task':'t','instance':0,'state':'running'%s,'carried':true}
                {'kind':'job','time':'2026-03-02T11:00:00Z','job':'a','groups':[{'count':1}],'specVersion':1,'updating':true}
                {'kind':'task','time':'2026-03-02T11:00:00Z','job':'a','task':'t','instance':0,'state':'killed','reason':'update'}
                {'kind':'task','time':'2026-03-02T11:00:00Z','job':'a','task':'u','instance':0,'state':'starting'}
                {'kind':'heartbeat','time':'2026-03-02T11:09:00Z'}
                """;

        assertThat(Rig.replay(lines(story.formatted(",'timeToServe':300")), "").rows("sla-violations"))
                .isEmpty();
        assertThat(Rig.replay(lines(story.formatted("")), "").rows("sla-violations", "rule", "availability"))
                .hasSize(1);
    }

    @Test
    void shouldIgnoreItsOwnFieldsInASendersUpdate() throws Exception {
        Output output = Rig.replay(lines("""
                {'kind':'job','time':'2026-03-02T10:00:00Z','job':'a','status':'dead','type':'batch','release':'v1.2','outcome':'failed'}
                {'kind':'task','time':'2026-03-02T10:00:00Z','job':'a','task':'t','state':'succeeded','ended':true}
                """), "");

        assertThat(output.rows("job-stats").get(0).get("outcome").asText()).isEqualTo("succeeded");
    }

    @Test
    void shouldWriteLinesThatItsFormatReadsOfValuesThatOnlyASchedulersDoes() throws Exception {
        JobId id = new JobId("default", "odd");
        Stamp stamp = new Stamp(0, Instant.parse("9999-12-31T23:59:59.000000002Z"));
        Group group = new Group(
                "g",
                1,
                new Budget(Budget.Kind.KEEP_COUNT, Integer.MAX_VALUE),
                List.of(),
                List.of(Requirement.of(Requirement.Kind.DEVICE, "")),
                Long.MAX_VALUE / 1_000_000,
                0,
                null);
        List<Check> checks = Stream.of("", "long".repeat(500))
                .map(name -> new Check(name, false, Check.Status.FAILING))
                .toList();
        try (Rig rig = new Rig(ON)) {
            rig.feed(Update.of(Job.of(id, stamp)
                    .status(JobStatus.RUNNING)
                    .groups(List.of(group))
                    .created(Instant.EPOCH.minusSeconds(1))
                    .build()));
            rig.feed(Update.of(Task.of(id, "t", stamp, TaskState.RUNNING)
                    .checks(new Checks(Checks.Knowledge.CURRENT, checks))
                    .millisToServe(Long.MAX_VALUE)
                    .build()));
            rig.end();

            assertThat(RoundTrip.journal(rig.output()))
                    .hasSize(2)
                    .allSatisfy(line -> assertThat(OneJob.decode(line).cause()).isNull());
        }
    }

    private static StageConfig withJournal(StageConfig config) {
        return new StageConfig(
                config.cluster(),
                PolicyBuilder.builder(config.policy()).journal(true).build(),
                config.liveSources(),
                config.epoch(),
                config.destination());
    }

    private static List<String> lines(String text) {
        return text.replace('\'', '"').lines().toList();
    }
}
