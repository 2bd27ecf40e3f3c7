package dev.muster.cli;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.NASTY;
import static dev.muster.view.Given.NASTY_SHOWN;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.nastyRows;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static dev.muster.view.Given.violation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Help.Ansi;

class StatusCommandTest {
    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void writeOutput() {
        output = new WrittenOutput(folder).write(ended());
    }

    private Called status(String... args) {
        return Called.call(new StatusCommand(), folder, args);
    }

    /** The output without its first line, which holds the age. */
    private String report(String... args) {
        String out = status(args).out();
        assertThat(out).startsWith("Cluster default. Replay, ended at 2026-03-02 10:30:00 UTC, ");
        return out.substring(out.indexOf("\n\n") + 2);
    }

    @Test
    void shouldShowViolationsFirstAndThenTheWorstJobs() {
        output.write(
                service("api", 2, 2, 1),
                service("cache", 4, 3, 1),
                service("db", 4, 1, 1),
                service("web", 2, 0, 1),
                job(
                                "logs",
                                JobType.SYSTEM,
                                GroupStatsBuilder.builder().available(1).build())
                        .build(),
                new CoverageRow(
                        "default",
                        "logs",
                        2,
                        Map.of("running", 1, "notScheduled", 1, "lost", 0),
                        1,
                        false,
                        List.of("*"),
                        null,
                        null),
                node("n1").build(),
                node("n2").status(NodeStatus.DOWN).build(),
                violation("web", END.minusSeconds(185)).build(),
                violation("api", END.minusSeconds(900))
                        .state(ViolationRow.State.RESOLVED)
                        .build());

        assertThat(report()).isEqualTo("""
                Open violations: 1 availability
                warning availability  default/web (main)  for 3m5s
                  web is short of instances.

                Jobs: 1 alerting, 1 over-budget, 2 degraded, 1 ok
                JOB            TYPE     LAST STATE   AVAILABLE  NOTE
                default/web    service  alerting     0/2        availability; 2 unavailable, nothing serves
                default/db     service  over-budget  1/4        3 unavailable, budget 1
                default/logs   system   degraded     1/2        not scheduled on 1 node
                default/cache  service  degraded     3/4        1 unavailable, budget 1
                default/api    service  ok           2/2

                Nodes: 1 down, 1 ready
                NODE     ID  LAST STATUS  ACTIVE TASKS
                name-n2  n2  down         0
                """);
    }

    @Test
    void shouldCallNothingHealthyUnlessTheDataIsLive() throws IOException {
        output.write(service("web", 2, 2, 1), live());
        assertThat(status("--stale-after", "1h").out()).contains("Live: ", "No open violations.");

        output.write(source(SourceState.LIVE, Instant.now().minusSeconds(31)));
        assertThat(status().out())
                .contains("Stale: ", "open now is unknown", "LAST STATE", "not current")
                .doesNotContain("No open");

        Files.delete(output.file(StreamName.SOURCES));
        assertThat(status().out()).contains("Unknown: ", "not current").doesNotContain("No open");
        assertThat(status("--json").json().at("/clusters/0/freshness/state").asText())
                .isEqualTo("unknown");
    }

    @Test
    void shouldShowOneJobWithItsGroupsNodesAndRuns() {
        output.write(
                service("web", 2, 1, 0),
                node("n1").build(),
                on("web", "n1", 1).build(),
                on("web", "n2", 0).build(),
                run("web", "t1", "n1").instance(0).build(),
                run("web", "t2", "n2").build(),
                run("web", "t2", "n2")
                        .state(TaskState.FAILED)
                        .oomKilled(true)
                        .exitCode(137)
                        .ended(END.minusSeconds(5))
                        .build(),
                run("other", "web", "n1").build(),
                device("n1", "0").namespace("default").job("web").task("t1").build(),
                device("n1", "1").build());

        assertThat(report("we")).endsWith("""
                Groups
                GROUP  DESIRED  AVAILABLE  UNAVAILABLE  UNPLACED  RESERVED  BUDGET
                main   2        1          1 (down)     0         0         0

                Nodes: 1 failed, 1 running
                NODE     STATUS   EXPECTED  REASON  SERVING
                n2       failed   yes       -       0
                name-n1  running  yes       -       1

                Recent runs
                TASK  NODE     GROUP    STATE    RESTARTS  CREATED     ENDED      NOTE
                t2    n2       main     failed   0         10m before  5s before  exit 137, out of memory
                t1    name-n1  main[0]  running  0         10m before  -

                Devices
                DEVICE           NODE     HEALTH   TASK  SUMMARY
                acme/gpu/A16[0]  name-n1  healthy  t1    4096 / 16384 MiB
                """);
    }

    @Test
    void shouldShowDevicesInNomadsLayout() {
        output.write(
                node("n1").build(),
                device("n1", "0").namespace("default").job("train").task("t1").build(),
                device("n1", "11")
                        .healthy(false)
                        .summary(null)
                        .stats(null)
                        .values(null)
                        .build());

        assertThat(report("--node", "name-n1")).endsWith("""
                Devices
                DEVICE            HEALTH     JOB            TASK
                acme/gpu/A16[0]   healthy    default/train  t1
                acme/gpu/A16[11]  unhealthy  -              -

                Device Resource Utilization
                acme/gpu/A16[0]   4096 / 16384 MiB
                acme/gpu/A16[11]  <none>

                Device Stats
                Device      = acme/gpu/A16[0]
                Temperature = 41.25 C
                mem.used    = 2
                mem         = 1

                Device Group Attributes
                Device Group = acme/gpu/A16
                memory       = 16384 MiB
                """);
    }

    @ParameterizedTest
    @CsvSource({"lowest-first, older low high", "highest-first, high older low"})
    void shouldListAQueueInSchedulingOrder(String order, String expected) throws IOException {
        output.write(
                batch("high").queue("ml").queued(true).priority(9L).build(),
                batch("low").queue("ml").queued(true).priority(1L).build(),
                batch("older")
                        .queue("ml")
                        .queued(true)
                        .priority(1L)
                        .created(END.minusSeconds(999))
                        .build(),
                batch("runs").queue("ml").queued(false).build(),
                batch("done").queue("ml").terminal(true).build(),
                batch("elsewhere").queue("ml-2").queued(true).build());
        String config = Files.writeString(folder.resolve("muster.yaml"), "queueOrder: " + order)
                .toString();

        assertThat(status("--queue", "ml", "--config", config, "--json")
                        .json()
                        .get("queued")
                        .findValuesAsText("job"))
                .containsExactly(expected.split(" "));
        assertThat(report("--queue", "ml", "--config", config))
                .contains("3 queued, 1 started")
                .containsSubsequence(("\n" + expected.replace(" ", " \n") + " \nStarted \nruns").split(" "));
    }

    @Test
    void shouldPreferAnIdToANameAndBothToAPrefix() {
        output.write(
                service("web", 1, 1, 0),
                service("web-2", 1, 1, 0),
                JobStatsRowBuilder.builder(service("5f0c1d2e", 1, 1, 0))
                        .name("billing")
                        .build(),
                batch("cron").build(),
                batch("cron/periodic-1").parent("cron").build(),
                new ParentRow("default", "set-a", 0, 1, 2, 0, 0, null, null, null, null));

        Map.of(
                        "web",
                        "web",
                        "default/web-",
                        "web-2",
                        "billing",
                        "5f0c1d2e",
                        "5f0",
                        "5f0c1d2e",
                        "cr",
                        "cron",
                        "cron/p",
                        "cron/periodic-1",
                        "set",
                        "set-a")
                .forEach((typed, id) -> assertThat(
                                status(typed, "--json").json().get("job").asText())
                        .isEqualTo(id));
        assertThatThrownBy(() -> status("we"))
                .isInstanceOf(BadSetting.class)
                .hasMessage("\"we\" fits 2 jobs: default/web and default/web-2");
        assertThatThrownBy(() -> status("nope")).hasMessageStartingWith("no job \"nope\" is known. Replay, ended");
    }

    @Test
    void shouldShowEveryClusterUnlessOneIsNamed() {
        output.write(service("web", 1, 1, 0));
        new WrittenOutput(folder, "west", 5).write(ended(), service("web", 3, 3, 0));

        assertThat(status().out()).containsSubsequence("Cluster default.", "1/1", "Cluster west.", "3/3");
        assertThat(status("--cluster", "west").out()).contains("3/3").doesNotContain("1/1");
        assertThat(status("--cluster", "typo").out()).startsWith("Cluster typo. Unknown");
        assertThatThrownBy(() -> status("web")).hasMessageContaining("default/web (--cluster west)");
    }

    @Test
    void shouldCutLongTablesAndLeaveChildrenToTheirParent() {
        IntStream.range(10, 40)
                .forEach(i -> output.write(
                        service("web-" + i, 1, 1, 0),
                        batch("child-" + i).parent("cron").build()));
        output.write(batch("cron").build(), new ParentRow("default", "cron", 0, 30, 0, 0, 0, null, null, null, null));

        assertThat(report())
                .contains("web-28", "... and 11 more; --all", "30 running")
                .doesNotContain("web-29", "child-");
        assertThat(report("--all")).contains("web-39");
        assertThat(report("cron", "--all")).contains("child-39");
    }

    @Test
    void shouldNotLetOneRuleCrowdOutTheOthers() {
        String node = "5f0c1d2e-0000-4000-8000-000000000001";
        IntStream.range(0, 30)
                .forEach(i -> output.write(violation("web-" + i, END).build()));
        output.write(
                node(node).name("rack-$1").build(),
                violation("api", END)
                        .rule(Rule.CRASH_LOOP)
                        .summary("It crashes on " + node + ".")
                        .build());

        assertThat(report()).contains("... and 25 more of availability; --all", "It crashes on rack-$1.");
    }

    @Test
    void shouldTellRunningFromServing() {
        output.write(
                service("web", 2, 1, 1),
                on("web", "n1", 1).build(),
                on("web", "n2", 0).status(ClientStatus.RUNNING).build());

        assertThat(report("web")).contains("Nodes: 1 not serving, 1 running");
    }

    @Test
    void shouldColourOnlyWhenAsked() {
        output.write(service("web", 2, 0, 1));

        assertThat(Called.call(new StatusCommand(), Ansi.ON, folder).out())
                .contains("\u001b[1;31mover-budget\u001b[0m");
        assertThat(Called.call(new StatusCommand(), Ansi.ON, folder, "--json").out())
                .doesNotContain("\u001b");
        assertThat(status().out()).doesNotContain("\u001b");
    }

    @Test
    void shouldKeepEveryNameAsText() {
        output.write(nastyRows());

        for (String[] args : new String[][] {{}, {NASTY}, {"--node", "n1"}, {"--queue", NASTY}}) {
            assertThat(status(args).out()).contains(NASTY_SHOWN).doesNotContain("\u001b", "\u009b", "\u202e");
        }
        Called json = status(NASTY, "--json");
        assertThat(json.out()).hasLineCount(1).doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(json.json().at("/runs/0/task").asText()).isEqualTo(NASTY);
    }

    @Test
    void shouldShowValuesFromANewerMuster() {
        for (Row row : List.of(
                service("web", 1, 1, 0),
                on("web", "n1", 1).build(),
                node("n1").build(),
                violation("api", END).build(),
                run("web", "t", "n1").build())) {
            WrittenOutput.append(
                    output.file(row.streamName()),
                    output.json(row, END)
                                    .replaceAll(
                                            "\"(type|status|state|rule)\":\"\\w+\"", "\"$1\":\"novel\",\"novel$1\":1")
                            + "\n");
        }

        assertThat(report()).contains("Open violations: 1 other", "Jobs: 1 unknown", "Nodes: 1 other");
        assertThat(report("web")).contains("Nodes: 1 other", "Recent runs");
        assertThat(report("--node", "n1")).contains("Jobs: 1 other");
    }

    @Test
    void shouldRefuseAWrongCall() {
        assertThatThrownBy(() -> status("web", "--node", "n1"))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("only one");
        assertThatThrownBy(() -> status("--stale-after", "soon"))
                .hasMessageStartingWith("--stale-after must be a duration");
        assertThatThrownBy(() -> Called.call(new StatusCommand(), folder.resolve("typo")))
                .hasMessageEndingWith("typo: no such folder");
        assertThatThrownBy(() -> Called.call(new StatusCommand(), Path.of("-")))
                .hasMessageStartingWith("--from must name");
    }
}
