package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.log.row.DecisionRow;
import dev.muster.log.row.SourceState;
import dev.muster.testing.Output;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a scheduler's updates to the answers of the gate and of {@code drain-check}. */
class DrainsTest {
    private static final String FIVE_MINUTES = "rules: {availability: {minUptime: 5m}}";

    @TempDir
    Path folder;

    /** Instance 0 has served for long, and so has 1. Task {@code 2a} is for the test to tell. */
    private static Story twoOfThree() {
        return new Story()
                .job(0, "'groups':[{'count':3,'maxUnavailable':1,'migrateMaxParallel':1}]")
                .task(0, "0a", "running")
                .task(0, "1a", "running");
    }

    private Called check(Story story, long second, String settings, String args) throws Exception {
        Output output = story.until(second, settings);
        Path out = output.writeTo(Files.createTempDirectory(folder, "out"));
        long epoch = output.all().get(0).get("epoch").asLong();
        new WrittenOutput(out, "default", epoch)
                .write(Given.source(SourceState.ENDED, Story.START.plusSeconds(second)));
        return Called.command("drain-check", out, ("--allow-stale " + args).split(" "));
    }

    @Test
    void shouldHoldAReservationWhileItsGroupHasNoTasks() throws Exception {
        String request = "'job':'web','request':'r%1$d','changes':[{'instance':%1$d,'reason':'maintenance'}]";
        Story story = new Story();
        List.of("0a", "1a", "2a", "3a").forEach(task -> story.task(0, task, "running"));
        story.add(600, "disruption", String.format(Locale.ROOT, request, 0));
        List.of("0a", "1a", "2a", "3a").forEach(task -> story.task(660, task, "running", "'deleted':true"));
        List.of("1b", "2b", "3b").forEach(task -> story.task(720, task, "running"));
        story.add(900, "disruption", String.format(Locale.ROOT, request, 1));

        assertThat(story.until(900).rows(DecisionRow.class))
                .extracting(DecisionRow::allowed)
                .containsExactly(List.of(0), List.of());
    }

    static Stream<Arguments> servingSinceSecond1000() {
        return Stream.of(
                arguments("first seen", twoOfThree().task(1000, "2a", "running")),
                arguments(
                        "started before it was seen",
                        twoOfThree().task(1200, "2a", "running", "'started':'" + Story.at(1000) + "'")),
                arguments(
                        "reported again",
                        twoOfThree().task(1000, "2a", "running").task(1200, "2a", "running")),
                arguments(
                        "slow to start",
                        twoOfThree()
                                .task(0, "2a", "starting")
                                .task(1000, "2a", "running", "'started':'" + Story.at(5) + "'")),
                arguments(
                        "restarted", twoOfThree().task(0, "2a", "running").task(1000, "2a", "running", "'restarts':1")),
                arguments(
                        "healthy again",
                        twoOfThree()
                                .task(0, "2a", "running")
                                .task(900, "2a", "running", "'healthy':false")
                                .task(1000, "2a", "running")),
                arguments(
                        "a break reported late",
                        twoOfThree()
                                .task(0, "2a", "running")
                                .task(1000, "2a", "running")
                                .task(900, "2a", "unknown")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("servingSinceSecond1000")
    void shouldCountAnInstanceOnceItHasServedForMinUptime(String name, Story story) throws Exception {
        assertThat(check(story, 1299, FIVE_MINUTES, "n-0a").out()).as(name).contains("UNSAFE", "1 here, 1 warming up");
        assertThat(check(story, 1300, FIVE_MINUTES, "n-0a").exit()).isZero();

        story.add(1299, "disruption", request("early", 0)).add(1300, "disruption", request("in time", 0));
        Fit.assertRows(
                name,
                story.until(1300, FIVE_MINUTES).rows("disruption-decisions"),
                Story.wanted(
                        "'request':'early','denied':[0],'unavailableInstances':[2]",
                        "'request':'in time','allowed':[0]"));
    }

    private static String request(String id, int instance) {
        return "'request':'" + id + "','job':'web','changes':[{'instance':" + instance + ",'reason':'maintenance'}]";
    }

    @ParameterizedTest
    @CsvSource({"1000, 0, allowed", "100, 1, denied"})
    void shouldLetAnInstanceThatWarmsUpGoOnlyIfTheOthersSuffice(int second, int exit, String verdict) throws Exception {
        Story story = twoOfThree().task(second, "2a", "running");

        assertThat(check(story, second, FIVE_MINUTES, "n-2a").exit()).isEqualTo(exit);
        Fit.assertRows(
                "decision",
                story.add(second, "disruption", request("r", 2))
                        .until(second, FIVE_MINUTES)
                        .rows("disruption-decisions"),
                Story.wanted("'" + verdict + "':[2]"));
    }

    @Test
    void shouldFollowAJobsOwnMinUptimeAndRaiseNothingForIt() throws Exception {
        Story story = twoOfThree().task(0, "2a", "running");
        assertThat(check(story, 600, "", "n-0a").exit()).isZero();

        story.job(600, "'minUptime':3600,'groups':[{'count':3,'maxUnavailable':1}]");
        assertThat(check(story, 3599, FIVE_MINUTES, "n-0a").exit()).isOne();
        assertThat(story.until(3599).rows("sla-violations")).isEmpty();
    }

    /** Two of the four instances of {@code web} are on node a and one each on b and c, all in rack r1 of dc1. */
    private static Story onThreeNodes(String ofJob, String ofGroup, String ofSpare) {
        Story story = new Story()
                .job(
                        0,
                        ofJob + "'groups':[{" + ofGroup
                                + "'count':4,'maxUnavailable':1,'migrateMaxParallel':1,'resources':{'cpu':100,'memory':500}}]")
                .add(0, "node", "'node':'spare'" + (ofSpare.isEmpty() ? "" : "," + ofSpare));
        for (String node : List.of("a", "b", "c")) {
            story.add(
                    0,
                    "node",
                    "'node':'" + node + "','datacenter':'dc1','attributes':{'rack':'r1'},'capacity':{'memory':999}");
        }
        for (int instance = 0; instance < 4; instance++) {
            story.add(
                    0,
                    "task",
                    "'job':'web','task':'t%d','instance':%d,'node':'%s','state':'running','resources':{'memory':500}"
                            .formatted(instance, instance, "aabc".charAt(instance)));
        }
        return story;
    }

    @ParameterizedTest(name = "[{index}] {0} {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                       | "" | ""                                     | false
            ""                       | "" | 'capacity':{'cpu':200,'memory':1000}   | false
            ""                       | "" | 'capacity':{'cpu':199,'memory':1000}   | true
            ""                       | "" | 'capacity':{'cpu':200,'memory':999}    | true
            ""                       | "" | 'eligible':false                       | true
            ""                       | "" | 'draining':true                        | true
            ""                       | "" | 'status':'down'                        | true
            'datacenters':['dc*'],   | "" | 'datacenter':'dc2'                     | false
            'datacenters':['dc1'],   | "" | 'datacenter':'dc2'                     | true
            'pool':'default',        | "" | 'pool':'gpu'                           | true
            "" | 'requires':[{'kind':'driver','name':'docker'}], | 'drivers':['docker'] | false
            "" | 'requires':[{'kind':'driver','name':'docker'}], | 'drivers':['exec']   | true
            "" | 'constraints':[{'attribute':'${meta.rack}','value':'r1'}], | 'attributes':{'rack':'r1'} | false
            "" | 'constraints':[{'attribute':'${meta.rack}','value':'r1'}], | 'attributes':{'rack':'r2'} | true
            'constraints':[{'operator':'distinct_hosts'}], | "" | "" | true
            "" | 'constraints':[{'operator':'distinct_hosts','value':false}], | "" | false
            "" | 'constraints':[{'operator':'distinct_property','attribute':'${meta.rack}','value':3}], | 'attributes':{'rack':'r1'} | true
            "" | 'constraints':[{'operator':'distinct_property','attribute':'${meta.rack}','value':3}], | 'attributes':{'rack':'r2'} | false
            """)
    void shouldCallAGroupStrandedOnlyIfItsReplacementsCannotFit(
            String ofJob, String ofGroup, String ofSpare, boolean stranded) throws Exception {
        Called called = check(onThreeNodes(ofJob, ofGroup, ofSpare), 1, "", "--paced --json a");

        assertThat(called.json().get("stranded")).hasSize(stranded ? 1 : 0);
        assertThat(called.exit()).isEqualTo(stranded ? 1 : 0);
    }

    @ParameterizedTest(name = "[{index}] {0} {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'ports':[443]          | 'ports':[80]           | 'capacity':{'ports':[22]}            | false
            'ports':[443]          | 'ports':[443]          | 'hostNetworks':['default']           | true
            'ports':[443]          | 'ports':[443]          | 'hostNetworks':['default','default'] | false
            'ports':[443]          | 'ports':['public:443'] | 'hostNetworks':['default','public']  | false
            'ports':['public:443'] | 'ports':[]             | 'capacity':{'ports':['*:400-500']}   | true
            'cores':2              | 'cores':2              | 'capacity':{'cores':4}               | false
            'cores':2              | 'cores':3              | 'capacity':{'cores':4}               | true
            """)
    void shouldKnowStaticPortsAndReservedCores(String asked, String held, String ofSpare, boolean stranded)
            throws Exception {
        Story story = new Story()
                .add(0, "node", "'node':'a'")
                .add(0, "node", "'node':'spare'," + ofSpare)
                .add(0, "job", "'job':'web','groups':[{'maxUnavailable':'none','resources':{" + asked + "}}]")
                .add(0, "task", "'job':'web','task':'w','instance':0,'node':'a','state':'running'")
                .add(0, "task", "'job':'other','task':'o','node':'spare','state':'running','resources':{" + held + "}");
        assertThat(check(story, 1, "", "--json a").json().get("stranded")).hasSize(stranded ? 1 : 0);

        story.add(2, "task", "'job':'other','task':'o','node':'spare','state':'killed','resources':{" + held + "}");
        assertThat(check(story, 2, "", "--json a").json().get("stranded")).hasSize(ofSpare.contains("*:") ? 1 : 0);
    }

    @Test
    void shouldBlockAStrandedGroupWithinItsBudgetOnlyIfRoomIsRequired() throws Exception {
        Story story = onThreeNodes("", "", "'capacity':{'memory':600}")
                .add(0, "task", "'job':'other','task':'o','node':'spare','state':'running','resources':{'memory':101}");

        assertThat(check(story, 1, "", "b").out())
                .contains("SAFE to", "No other node has room for: default/web")
                .doesNotContain("UNSAFE");
        assertThat(check(story, 1, "", "--require-room b").out()).contains("UNSAFE", "Without room");
        assertThat(check(story, 1, "", "--require-room --allow web b").exit()).isZero();

        story.add(2, "task", "'job':'other','task':'o','node':'spare','state':'stopping','resources':{'memory':101}");
        assertThat(check(story, 2, "", "--require-room b").exit()).isZero();
        assertThat(check(story, 2, "", "--require-room b spare").exit()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'state':'running','healthy':false", "'state':'starting'"})
    void shouldSeekRoomForAnInstanceThatDoesNotServe(String state) throws Exception {
        String task = "'job':'web','task':'%s','instance':0,'node':'%s',%s";
        Story story = new Story()
                .add(0, "node", "'node':'a'")
                .add(0, "node", "'node':'full','capacity':{'memory':1}")
                .job(0, "'groups':[{'resources':{'memory':500}}]")
                .add(0, "task", task.formatted("old", "a", state));

        Called plain = check(story, 600, "", "a");
        assertThat(plain.exit()).as("the group is down already").isZero();
        assertThat(plain.out())
                .contains("Nothing will serve meanwhile in: default/web", "No other node has room for: default/web");
        assertThat(check(story, 600, "", "--require-room a").exit()).isOne();

        story.add(601, "task", task.formatted("successor", "full", "'state':'starting'"));
        assertThat(check(story, 601, "", "--require-room a").exit()).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"true, 'draining':true", "false, 'draining':true", "false, 'status':'down'"})
    void shouldNotTakeATaskOnANodeThatLeavesForASuccessor(boolean healthy, String ofNode) throws Exception {
        String task = "'job':'web','task':'%1$s','instance':0,'node':'%1$s',%2$s";
        Story story = new Story()
                .add(0, "node", "'node':'new'")
                .add(0, "node", "'node':'old'," + ofNode)
                .job(0, "'groups':[{'maxUnavailable':'none'}]")
                .add(0, "task", task.formatted("old", "'state':'running','healthy':" + healthy))
                .add(1, "task", task.formatted("new", "'state':'starting'"));

        assertThat(check(story, 2, "", "--require-room new").out()).contains("UNSAFE", "No other node has room");
    }

    @Test
    void shouldNotCountOnThePaceWhereTheSchedulerWouldOutrunIt() throws Exception {
        Story story = onThreeNodes("", "", "");
        assertThat(check(story, 1000, "", "--paced a").out()).contains("2 here (1 at a time)");
        assertThat(check(story, 1000, FIVE_MINUTES, "--paced a").exit())
                .as("it waits for no uptime")
                .isOne();

        story.add(1, "task", "'job':'web','task':'canary','instance':0,'node':'b','state':'running','standby':true");
        assertThat(check(story, 1000, "", "--paced a").exit())
                .as("it takes a canary for a spare")
                .isOne();
    }

    @Test
    void shouldNotKnowTheRoomOfANodeThatIsTooLargeToDescribe() throws Exception {
        String value = "'" + "x".repeat(60_000) + "'";
        Story story = onThreeNodes("", "", "'attributes':{'attr.one':" + value + ",'attr.two':" + value + "}");

        assertThat(check(story, 1, "", "--require-room b").exit()).isEqualTo(3);
        assertThat(check(story, 1, "", "--paced a").exit()).isOne();
    }

    /** The system job {@code web} serves on these nodes. */
    private static Story systemJob(String group, String... nodes) {
        Story story = new Story().job(0, "'type':'system','groups':[{" + group + "}]");
        for (String node : nodes) {
            story.add(0, "node", "'node':'n-" + node + "'").task(0, node, "running");
        }
        return story;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                      | n-a n-b             | 0
            ""                      | n-a n-b n-c         | 1
            ""                      | --allow web n-a n-b n-c | 0
            'maxUnavailable':1      | n-a                 | 0
            'maxUnavailable':1      | --paced n-a n-b     | 1
            'maxUnavailable':'none' | n-a n-b n-c         | 0
            """)
    void shouldRefuseADrainAfterWhichASystemJobWouldBeOut(String group, String args, int exit) throws Exception {
        assertThat(check(systemJob(group, "a", "b", "c"), 1000, "", args).exit())
                .isEqualTo(exit);
    }

    @Test
    void shouldNotRelyOnASystemJobsNodesThatDrainOrLackIt() throws Exception {
        Story story = systemJob("", "a", "b", "c")
                .add(600, "node", "'node':'n-b','draining':true")
                .task(600, "c", "failed");

        assertThat(check(story, 1000, "", "n-a").exit()).isOne();
        assertThat(check(story, 1000, "", "n-c").exit())
                .as("it makes nothing worse")
                .isZero();
    }

    @Test
    void shouldSpendNoBudgetOfASystemJobOnARetiringNode() throws Exception {
        Story story = systemJob("'maxUnavailable':0", "a", "b").add(600, "node", "'node':'n-b','retiring':true");

        assertThat(check(story, 1000, "", "n-b").exit()).isZero();
        assertThat(check(story, 1000, "", "n-a").exit()).isOne();
    }

    @Test
    void shouldNameANodesOwnAgent() throws Exception {
        Called called = check(systemJob("", "a"), 1000, "", "--json n-a");

        assertThat(called.exit()).isZero();
        assertThat(called.json().get("agents")).extracting(JsonNode::asText).containsExactly("default/web");
        assertThat(check(systemJob("'maxUnavailable':1", "a"), 1000, "", "n-a").exit())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "5, 1", "100%, 0", "none, 0"})
    void shouldLetTheLastInstanceGoOnlyIfItsBudgetAcceptsAnOutage(String budget, int exit) throws Exception {
        Story story = new Story()
                .job(0, "'groups':[{'maxUnavailable':'" + budget + "'}]")
                .task(0, "0a", "running");

        assertThat(check(story, 1000, "", "n-0a").exit()).isEqualTo(exit);
    }

    @Test
    void shouldRefuseToEndTheExcuseOfAnInstanceThatIsStarting() throws Exception {
        Story story = new Story()
                .job(0, "'groups':[{'count':2}]")
                .task(0, "0a", "running")
                .task(0, "1a", "starting");
        String strict = "rules: {availability: {maxUnavailable: 0}}";

        assertThat(check(story, 60, strict, "n-1a").exit()).isOne();
        assertThat(check(story, 60, "", "n-1a").exit()).as("within its budget").isZero();
        assertThat(check(story, 1000, strict, "n-1a").exit())
                .as("over budget already")
                .isZero();
    }

    @Test
    void shouldFindNoRoomOnANodeWhoseDriverIsUnhealthy() throws Exception {
        String docker = "'requires':[{'kind':'driver','name':'docker'}],";

        assertThat(check(onThreeNodes("", docker, "'drivers':['docker']"), 1, "", "--require-room b")
                        .exit())
                .isZero();
        assertThat(check(
                                onThreeNodes("", docker, "'drivers':['docker'],'unhealthyDrivers':['docker']"),
                                1,
                                "",
                                "--require-room b")
                        .exit())
                .isOne();
    }

    @Test
    void shouldLeaveOnlyTheGateUnlimitedForAJobWithoutAnSla() throws Exception {
        Story story = new Story()
                .job(0, "'groups':[{}],'gateUnlimited':true")
                .task(0, "0a", "running")
                .add(600, "disruption", "'job':'web','request':'r','changes':[{'instance':0,'reason':'maintenance'}]");

        Fit.assertRows(
                "gate",
                story.until(601).rows("disruption-decisions"),
                Story.wanted("'allowed':[0],'maxUnavailable':null"));
        assertThat(check(story, 2000, "", "n-0a").exit()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"true, n-c, 0", "true, n-a n-b, 0", "true, n-a n-b n-c, 1", "true, n-c n-d, 1", "false, n-a n-b n-c, 0"
    })
    void shouldNotLeaveASystemJobOnlyTheNodesThatItsUpdateTakesNext(boolean updating, String nodes, int exit)
            throws Exception {
        Story story =
                systemJob("", "a", "b", "c", "d", "e").job(900, "'type':'system','groups':[{}],'updating':" + updating);
        for (String node : List.of("a", "b")) {
            story.task(900, node, "killed", "'reason':'update'")
                    .add(900, "task", "'job':'web','task':'%1$s2','node':'n-%1$s','state':'starting'".formatted(node));
        }

        assertThat(check(story, 1000, "", nodes).exit()).isEqualTo(exit);
    }
}
