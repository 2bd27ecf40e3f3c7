package dev.muster.view.metrics;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static dev.muster.view.Given.violation;
import static dev.muster.view.Given.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final String WEB = "{cluster=\"default\",group=\"main\",job_name=\"web\",namespace=\"default\"}";
    private static final String RESTARTS = "muster_group_restarts_total" + WEB;
    private static final String KILLS = "muster_group_oom_kills_total" + WEB;
    private static final String OVER = "muster_group_over_budget_seconds_total" + WEB;

    @TempDir
    Path folder;

    private final Counters counters = new Counters();
    private WrittenOutput output;
    private OutputReader reader;

    @BeforeEach
    void open() throws IOException {
        output = new WrittenOutput(folder);
        reader = OutputReader.open(reading(folder), OutputReader.STATE, Duration.ofSeconds(30));
        reader.followHistory(counters::accept);
    }

    private static Instant at(int seconds) {
        return END.plusSeconds(seconds);
    }

    private void write(int seconds, Row... rows) {
        output.write(at(seconds), List.of(rows));
    }

    /** Reads, and gives the value of each series at that wall-clock time. */
    private Map<String, Double> scrape(int seconds) throws IOException {
        Snapshot snapshot = reader.read();
        counters.settle(snapshot, at(seconds));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Exposition.of(snapshot, counters, at(seconds)).writeTo(text);
        return text.toString(StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.parseDouble(line.substring(line.lastIndexOf(' ')))));
    }

    private Map<String, Double> liveAt(int seconds) throws IOException {
        write(seconds, source(SourceState.LIVE, at(seconds)));
        return scrape(seconds);
    }

    @Test
    void shouldGiveTheFiguresOfGroupsCoverageViolationsAndDevices() throws IOException {
        write(
                0,
                service("web", 4, 2, 1),
                job(
                                "logs",
                                JobType.SYSTEM,
                                GroupStatsBuilder.builder().available(1).build())
                        .build(),
                new CoverageRow(
                        "default", "logs", 3, Map.of("running", 1, "lost", 2), 1, false, List.of("*"), null, null),
                violation("web", END)
                        .labels(Map.of("team", "shop", "instance", "x"))
                        .build(),
                device("n1", "0").build(),
                device("n1", "1").stats(null).values(null).build());
        String service = WEB.replace("}", ",type=\"service\"}");

        Map<String, Double> metrics = liveAt(0);
        assertThat(metrics)
                .containsEntry("muster_source_live{cluster=\"default\"}", 1.0)
                .containsEntry("muster_group_desired_instances" + service, 4.0)
                .containsEntry("muster_group_available_instances" + service, 2.0)
                .containsEntry("muster_group_budget_instances" + service, 1.0)
                .containsEntry(
                        "muster_coverage_nodes{cluster=\"default\",job_name=\"logs\",namespace=\"default\",status=\"lost\",type=\"system\"}",
                        2.0)
                .containsEntry("muster_open_violations{cluster=\"default\",rule=\"availability\"}", 1.0)
                .containsEntry("muster_open_violations{cluster=\"default\",rule=\"node-down\"}", 0.0)
                .containsEntry(
                        "muster_violation_firing"
                                + WEB.replace("}", ",rule=\"availability\",severity=\"warning\",team=\"shop\"}"),
                        1.0);
        assertThat(metrics.entrySet())
                .filteredOn(series -> series.getKey().startsWith("muster_device_value"))
                .extracting(Map.Entry::getValue)
                .containsExactly(41.25);
        assertThat(metrics.keySet())
                .noneMatch(Pattern.compile("[{,](job|instance)=").asPredicate());
    }

    @Test
    void shouldGiveNoHealthyGaugeFromStaleData() throws IOException {
        write(
                0,
                service("web", 2, 2, 1),
                violation("api", END).build(),
                device("n1", "0").build());
        liveAt(0);

        Map<String, Double> metrics = scrape(31);
        assertThat(metrics)
                .containsEntry("muster_source_live{cluster=\"default\"}", 0.0)
                .containsEntry("muster_source_age_seconds{cluster=\"default\"}", 31.0);
        assertThat(metrics.keySet())
                .anyMatch(series -> series.startsWith("muster_violation_firing"))
                .allMatch(series -> series.matches("muster_(source_\\w+|violation_firing|\\w+_total)\\{.*"));
    }

    @Test
    void shouldStartAtZeroAndCountEachCrashOnce() throws IOException {
        write(0, service("web", 2, 2, 1), run("web", "t1", "n1").restarts(57).build());
        assertThat(liveAt(0))
                .containsEntry(RESTARTS, 0.0)
                .containsEntry(KILLS, 0.0)
                .containsEntry(OVER, 0.0);

        Row[] crashes = {
            run("web", "t1", "n1").restarts(57).oomKilled(true).build(),
            run("web", "t1", "n1").restarts(58).oomKilled(true).build(),
            run("web", "t1", "n1").restarts(59).build(),
            run("web", "t1", "n1").restarts(60).oomKilled(true).build(),
            run("web", "t2", "n1")
                    .created(at(1))
                    .state(TaskState.FAILED)
                    .oomKilled(true)
                    .build(),
            run("web", "old-but-new-to-us", "n1").restarts(9).build()
        };
        write(1, crashes);
        assertThat(liveAt(2)).containsEntry(RESTARTS, 3.0).containsEntry(KILLS, 3.0);

        write(3, crashes);
        assertThat(liveAt(4)).containsEntry(RESTARTS, 3.0).containsEntry(KILLS, 3.0);
    }

    @Test
    void shouldCountTimeOverBudgetOnlyWhileTheDataIsLive() throws IOException {
        write(-500, service("web", 4, 2, 1));
        assertThat(liveAt(0)).containsEntry(OVER, 0.0);
        assertThat(liveAt(10)).containsEntry(OVER, 10.0);

        write(12, service("web", 4, 3, 1));
        write(17, service("web", 4, 1, 1));
        assertThat(liveAt(20)).containsEntry(OVER, 15.0);

        assertThat(scrape(600)).containsEntry(OVER, 15.0);
        assertThat(liveAt(700)).containsEntry(OVER, 15.0);
        assertThat(liveAt(705)).containsEntry(OVER, 20.0);
    }

    @Test
    void shouldCountNoTimeThatAWindowExcusesAndStillSayDown() throws IOException {
        write(
                0,
                service("web", 4, 2, 1),
                window("other job", "api", 0, 99).build(),
                window("other group", "web", 0, 99).group("side").build());
        liveAt(0);
        write(1, window("a", "web", 5, 15).build(), window("b", "web", 8, 22).build());

        assertThat(liveAt(10))
                .containsEntry(OVER, 5.0)
                .containsEntry("muster_group_down" + WEB.replace("}", ",type=\"service\"}"), 1.0);
        assertThat(liveAt(25)).containsEntry(OVER, 8.0);
    }

    @Test
    void shouldLeaveWindowsOutOfAnEndedReplay() throws IOException {
        write(-100, service("web", 4, 2, 1));
        write(-40, service("web", 4, 4, 1));
        write(0, window("a", "web", -60, -10).build(), ended());

        assertThat(scrape(0)).containsEntry(OVER, 40.0);
    }

    @Test
    void shouldCountAnOutageOfAnotherCauseThanTheSilencedOne() throws IOException {
        write(
                0,
                service("web", 4, 2, 1),
                window("a", "web", 0, 99).causes(List.of("failure")).build());
        liveAt(0);
        write(
                0,
                Given.ruleState("web", RuleStateRow.State.WAITING)
                        .cause("node-failure")
                        .build());
        assertThat(liveAt(10)).containsEntry(OVER, 10.0);

        write(10, violation("web", END).cause("failure").build());
        assertThat(liveAt(20)).containsEntry(OVER, 10.0);
    }

    @Test
    void shouldCountNothingAgainWhenAFileIsReread() throws IOException {
        write(0, service("web", 4, 2, 1), run("web", "t1", "n1").build());
        liveAt(0);
        write(5, service("web", 4, 4, 1), run("web", "t1", "n1").restarts(2).build());
        assertThat(liveAt(10)).containsEntry(OVER, 5.0).containsEntry(RESTARTS, 2.0);

        Files.delete(output.file(StreamName.RUNS));
        Files.delete(output.file(StreamName.JOB_STATS));
        write(0, service("web", 4, 2, 1), run("web", "t1", "n1").build());
        write(5, service("web", 4, 4, 1), run("web", "t1", "n1").restarts(2).build());
        assertThat(liveAt(20)).containsEntry(OVER, 5.0).containsEntry(RESTARTS, 2.0);
    }

    @Test
    void shouldCountAnEndedReplayWhole() throws IOException {
        write(-100, service("web", 4, 2, 1), run("web", "t1", "n1").restarts(2).build());
        write(0, ended());

        assertThat(scrape(9999))
                .containsEntry(OVER, 100.0)
                .containsEntry(RESTARTS, 2.0)
                .containsEntry("muster_source_live{cluster=\"default\"}", 0.0);
    }

    @Test
    void shouldStillGiveNoCountersOfACompactedReplayAfterAFailedReading() throws IOException {
        write(-100, service("web", 4, 2, 1));
        write(0, ended());
        counters.markPastCompacted();
        assertThat(scrape(1)).doesNotContainKeys(OVER, RESTARTS, KILLS);

        counters.settle(reader.read().doubting("cannot read the folder"), at(2));
        assertThat(scrape(3)).doesNotContainKeys(OVER, RESTARTS, KILLS);

        assertThat(liveAt(4)).containsKeys(OVER, RESTARTS, KILLS);
    }

    @Test
    void shouldCountChildrenUnderTheirParent() throws IOException {
        write(0, new ParentRow("default", "web", 0, 0, 0, 0, 0, null, null, null, null));
        liveAt(0);
        children(0, 10);
        Set<String> ofTen = liveAt(2).keySet();

        children(10, 10_000);
        Map<String, Double> metrics = liveAt(3);
        assertThat(metrics.keySet()).isEqualTo(ofTen);
        assertThat(metrics).containsEntry(RESTARTS, 10_000.0);

        output.remove(batch("web/1").build());
        assertThat(liveAt(4)).containsEntry(RESTARTS, 10_000.0);
    }

    private void children(int from, int to) {
        output.write(
                at(1),
                IntStream.range(from, to)
                        .mapToObj(i -> "web/" + i)
                        .flatMap(child -> Stream.<Row>of(
                                batch(child).parent("web").build(),
                                run(child, child, "n1")
                                        .created(at(1))
                                        .restarts(1)
                                        .build(),
                                violation(child, END).rule(Rule.PENDING).build()))
                        .toList());
    }

    @Test
    void shouldGiveNodeStatesAndLastOutcomesOnlyFromCurrentData() throws IOException {
        String nightly = "_timestamp_seconds{cluster=\"default\",job_name=\"nightly\",namespace=\"default\"}";
        write(
                0,
                Given.node("n1").draining(true).pool("gpu").build(),
                Given.node("n2").draining(true).status(NodeStatus.DOWN).build(),
                new ParentRow("default", "nightly", 0, 0, 1, 0, 0, at(-60), null, null, null));

        assertThat(liveAt(0))
                .containsEntry("muster_nodes{cluster=\"default\",state=\"draining\"}", 1.0)
                .containsEntry("muster_nodes{cluster=\"default\",state=\"down\"}", 1.0)
                .containsEntry("muster_nodes{cluster=\"default\",state=\"ready\"}", 0.0)
                .containsEntry(
                        "muster_node_state{cluster=\"default\",node=\"n1\",node_name=\"name-n1\",pool=\"gpu\",state=\"draining\"}",
                        1.0)
                .containsEntry("muster_batch_last_success" + nightly, (double) at(-60).getEpochSecond())
                .doesNotContainKey("muster_batch_last_failure" + nightly);
        assertThat(scrape(31).keySet()).noneMatch(series -> series.matches("muster_(node|batch).*"));
    }

    @Test
    void shouldDropTheSeriesOfARemovedJob() throws IOException {
        write(-1, service("web", 1, 1, 0), run("web", "t1", "n1").restarts(2).build(), ended());
        assertThat(scrape(0)).containsKey(RESTARTS);

        output.remove(service("web", 1, 1, 0));
        assertThat(scrape(1).keySet()).noneMatch(series -> series.contains("web"));
    }

    @Test
    void shouldDocumentEveryMetricAndAlertOnNoOther() throws IOException {
        List<String> names =
                Arrays.stream(Metric.values()).map(Metric::toString).toList();

        assertThat(mentioned("docs/commands.md")).containsExactlyInAnyOrderElementsOf(names);
        assertThat(mentioned("conf/prometheus-rules.yaml")).isNotEmpty().isSubsetOf(names);
    }

    private static Set<String> mentioned(String file) throws IOException {
        return Pattern.compile("muster_\\w+")
                .matcher(Files.readString(Path.of(file)))
                .results()
                .map(found -> found.group())
                .collect(Collectors.toSet());
    }

    @Test
    void shouldNotCountRestartsAsZeroWithoutRuns() throws IOException {
        write(
                0,
                service("web", 4, 2, 1),
                SourcesRowBuilder.builder()
                        .state(SourceState.LIVE)
                        .lastHeard(at(0))
                        .asOf(at(0))
                        .omitted(List.of("runs"))
                        .build());

        assertThat(scrape(0)).containsKey(OVER).doesNotContainKeys(RESTARTS, KILLS);
    }
}
