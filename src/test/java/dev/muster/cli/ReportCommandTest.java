package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.BadSetting;
import dev.muster.local.CommandFailure;
import dev.muster.log.folder.Manifest;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.SlaRowBuilder;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Replay;
import dev.muster.view.Given;
import dev.muster.view.SlaDays;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportCommandTest {
    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void writeThreeDaysOfARemovedJob() {
        output = new WrittenOutput(folder)
                .write(
                        Given.source(SourceState.ENDED, Instant.parse("2026-03-31T12:00:00Z")),
                        SlaDays.day("web", "2026-03-01", 1000).build(),
                        SlaDays.day("web", "2026-03-02", 100)
                                .secondsToServe(Map.of(3L, 10))
                                .build(),
                        SlaDays.day("web", "2026-03-31", 10)
                                .secondsToServe(Map.of(8L, 9, 120L, 1))
                                .build());
    }

    private Called report(String... args) {
        return Called.command("report", folder, args);
    }

    @ParameterizedTest
    @CsvSource({
        "--json, 110",
        "--json --since 31d, 1110",
        "--json --since 1h, 10",
        "--json --since 2026-03-01, 1110",
        "--json --until 2026-03-02, 1000",
        "--json --since 1d --until 2026-03-03, 100",
        "--json we, 110"
    })
    void shouldAddUpWholeDays(String args, int overBudget) {
        assertThat(report(args.split(" "))
                        .json()
                        .at("/groups/0/overBudgetSeconds")
                        .asInt())
                .isEqualTo(overBudget);
    }

    @Test
    void shouldReportAClusterOfWhichOnlyTheFiguresAreLeft() {
        new WrittenOutput(folder, "old", 1)
                .write(SlaDays.day("api", "2026-03-30", 500).build());

        assertThat(report("--json").json().at("/groups").findValuesAsText("cluster"))
                .containsExactly("old", "default");
        assertThat(report("--json", "--cluster", "default").json().at("/groups"))
                .hasSize(1);
    }

    @Test
    void shouldTakePercentilesOverAllDays() {
        JsonNode group = report("--json").json().at("/groups/0");

        assertThat(group.get("tasksTimed").asInt()).isEqualTo(20);
        assertThat(group.get("medianSecondsToServe").asInt()).isEqualTo(3);
        assertThat(group.get("p95SecondsToServe").asInt()).isEqualTo(8);
    }

    @Test
    void shouldPrintTheWorstFirstAndNeverRoundUpToAHundred() {
        output.write(SlaDays.day("api", "2026-03-30", 0.001).build());

        assertThat(report().out().replaceAll(" +", " "))
                .contains("Replay, ended at 2026-03-31 12:00:00 UTC", "Services from 2026-03-02 to 2026-03-31 (UTC)")
                .endsWith("""
                        default/web main 99.936% 99.9% 36% left 2d (6.6%) 1m50s 0s 0s 0 100.000% 3s/8s
                        default/api main 99.999% 99.9% 99% left 1d (3.3%) 1s 0s 0s 0 100.000% -

                        Total of 2 groups
                        99.957% up, down 1m51s, 0 incidents; 5.0% of the period was measured, on average.
                        Error budget: 57% left in all; no group exceeded its own.
                        """);
    }

    @Test
    void shouldGiveAnExceededErrorBudgetAsTimeAndLeaveMaintenanceOutOfIt() {
        output.write(SlaDays.day("api", "2026-03-30", 7600)
                .downSeconds(BigDecimal.valueOf(1200))
                .maintenanceSeconds(BigDecimal.valueOf(6400))
                .build());

        assertThat(report("api").out().replaceAll(" +", " "))
                .contains("98.500% 99.9% exceeded by 18m40s 1d (3.3%) 20m 1h46m", "1 group exceeded its own");
        assertThat(report("api", "--json").json().findValuesAsText("uptime")).containsExactly("0.985", "0.985");
        assertThat(report("api", "--csv").out().lines())
                .satisfiesExactly(
                        header -> assertThat(header)
                                .endsWith(
                                        ",startingSeconds,maintenanceSeconds,errorBudgetSeconds,measuredShare,neverServed"),
                        row -> assertThat(row).endsWith(",0,6400,80,0.03333333333333333,"));
    }

    @Test
    void shouldNotCountTimeThatHasNotComeAsUnmeasured() {
        output.write(
                Given.source(SourceState.ENDED, Instant.parse("2999-01-01T06:00:00Z")),
                SlaDays.day("web", "2999-01-01", 0)
                        .measuredSeconds(BigDecimal.valueOf(3 * 3600))
                        .build());

        assertThat(report("--json", "--since", "1d")
                        .json()
                        .at("/total/measuredShare")
                        .asDouble())
                .isEqualTo(0.5);
        assertThat(report("--since", "2998-01-01").out()).contains("<0.1% of the period was measured.");
    }

    /** All these jobs have been removed. {@code web} got its labels on the last day, and {@code moved} changed teams. */
    private void writeOwners() {
        output.write(
                SlaDays.day("web", "2026-03-31", 10)
                        .labels(Map.of("team", "a", "tier", "1"))
                        .build(),
                SlaDays.day("web-2", "2026-03-31", 0).labels(Map.of()).build(),
                SlaDays.day("moved", "2026-03-30", 0)
                        .labels(Map.of("team", "a"))
                        .build(),
                SlaDays.day("moved", "2026-03-31", 0)
                        .labels(Map.of("team", "b"))
                        .build(),
                SlaDays.day("cart", "2026-03-31", 0)
                        .namespace("shop")
                        .labels(Map.of("team", "b"))
                        .build());
    }

    @ParameterizedTest
    @CsvSource({
        "--namespace shop, cart, 0",
        "--namespace shop --namespace default, web moved web-2 cart, 110",
        "--label team=a, web moved, 110",
        "--label team=a --label tier=1, web, 110",
        "--label team=b --namespace default, moved, 0",
        "--exclude web --exclude shop/cart, moved web-2, 0",
        "--exclude mov --exclude gone, web moved web-2 cart, 110"
    })
    void shouldSelectServicesAndTotalOnlyThose(String args, String jobs, int downSeconds) {
        writeOwners();

        JsonNode report = report((args + " --json").split(" ")).json();

        assertThat(report.findValuesAsText("job")).containsExactly(jobs.split(" "));
        assertThat(report.at("/total/downSeconds").asInt()).isEqualTo(downSeconds);
    }

    @Test
    void shouldSayWhatWasSelectedAndRefuseWhatFitsNothingOrSeveral() {
        writeOwners();
        output.write(SlaDays.day("web", "2026-03-31", 0)
                .namespace("shop")
                .labels(Map.of())
                .build());

        assertThat(report("--label", "team=b", "--exclude", "moved").out())
                .contains("(UTC), with team=b, except moved\n");
        assertThatThrownBy(() -> report("--label", "team=c"))
                .hasMessageContaining("there are team=a, team=b and tier=1");
        assertThatThrownBy(() -> report("--exclude", "web")).hasMessageContaining("default/web and shop/web");
    }

    @ParameterizedTest
    @CsvSource({
        "removed, true",
        "stopped, true",
        "still wanted, false",
        "served for a second, false",
        "down since before the period, false",
        "required, false",
        "not known to be gone, false"
    })
    void shouldSetApartOnlyAJobThatCameAndWentWithoutServing(String story, boolean apart) {
        SlaRowBuilder day = SlaDays.day("try", "2026-03-02", 86_400).outageSeconds(BigDecimal.valueOf(86_400));
        JobStatsRow job = Given.service("try", 1, 0, 0);
        switch (story) {
            case "stopped" ->
                output.write(JobStatsRowBuilder.builder(job).stopped(true).build());
            case "still wanted" -> output.write(job);
            case "served for a second" -> day.outageSeconds(BigDecimal.valueOf(86_399));
            case "down since before the period" ->
                output.write(SlaDays.day("try", "2026-03-01", 60).build());
            case "required" -> day.wantedSeconds(BigDecimal.ZERO);
            case "not known to be gone" -> WrittenOutput.append(output.file(StreamName.JOB_STATS), "{\"stream\n");
            default -> {}
        }
        output.write(day.build());

        JsonNode report = report("--json").json();

        assertThat(report.findValuesAsText("job")).containsExactly(apart ? "web" : "try", apart ? "try" : "web");
        assertThat(report.at("/total/downSeconds").asInt()).isEqualTo(apart ? 110 : 86_510);
        assertThat(report().out().contains("without having served")).isEqualTo(apart);
    }

    @ParameterizedTest
    @CsvSource({"2026-03-02", "2026-03-01"})
    void shouldCountAGroupThatNeverServedInAJobWhoseOtherGroupDid(String servedOn) {
        output.write(
                SlaDays.day("shop", servedOn, 0).build(),
                SlaDays.day("shop", "2026-03-02", 86_400)
                        .group("worker")
                        .outageSeconds(BigDecimal.valueOf(86_400))
                        .build());

        assertThat(report("--json").json().at("/total/downSeconds").asInt()).isEqualTo(86_510);
    }

    @Test
    @Tag("slow")
    void shouldNotBeToppedByTheTestJobOfTheGuide(@TempDir Path run) throws Exception {
        String guide = Files.readString(Path.of("docs/getting-started.md"));
        int overrides = guide.indexOf("   overrides:");
        String settings = guide.substring(overrides, guide.indexOf("   ```", overrides));
        List<String> input = """
                {'kind':'job','time':'2026-03-02T10:00:00Z','job':'web','groups':[{'count':1}]}
                {'kind':'task','time':'2026-03-02T10:00:00Z','job':'web','task':'a','instance':0,'state':'running'}
                {'kind':'job','time':'2026-03-02T10:01:00Z','job':'muster-test','groups':[{'name':'page','count':1}]}
                {'kind':'job','time':'2026-03-02T10:03:00Z','job':'muster-test','deleted':true}
                {'kind':'node','time':'2026-03-02T10:04:00Z','node':'n'}
                """.replace('\'', '"').lines().toList();

        JsonNode report = Called.command("report", Replay.runIn(run, input, settings, 1), "--json")
                .json();

        assertThat(report.findValuesAsText("job")).containsExactly("web", "muster-test");
        assertThat(report.at("/groups/1/incidents").asInt()).isOne();
        assertThat(report.at("/total/errorBudgetLeft").asDouble()).isOne();
    }

    @Test
    void shouldSayThatNothingWasMeasured() {
        assertThat(report("--until", "2026-02-01").out())
                .contains("Nothing was measured from 2026-01-02 to 2026-01-31")
                .doesNotContain("behind");
    }

    @Test
    void shouldSayThatALiveRunsFiguresLag(@TempDir Path justStarted) {
        new WrittenOutput(justStarted).write(Given.source(SourceState.LIVE, Instant.now()));

        assertThat(Called.command("report", justStarted).out()).contains("can be 15 minutes behind");
    }

    @Test
    void shouldCountTheDaysOfAnEarlierEpoch() {
        new WrittenOutput(folder, "default", 2)
                .write(Given.source(SourceState.ENDED, Instant.parse("2026-03-31T13:00:00Z")));

        assertThat(report("--json").json().at("/groups/0/overBudgetSeconds").asInt())
                .isEqualTo(110);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            api       | "api"
            =SUM(1,2) | "'=SUM(1,2)"
            007       | "'007"
            TRUE      | "'TRUE"
            a"b       | "a""b"
            a;=1+1;   | "a;'=1+1;"
            """)
    void shouldKeepANameTextInASpreadsheet(String job, String cell) {
        output.write(SlaDays.day(job, "2026-03-30", 172.8).build());

        assertThat(report("--csv", job).out().lines())
                .satisfiesExactly(
                        header -> assertThat(header).startsWith("cluster,namespace,job,group,since,until,measured"),
                        row -> assertThat(row)
                                .startsWith("\"default\",\"default\"," + cell
                                        + ",\"main\",2026-03-02,2026-04-01,86400,172.8,0,0,0.998,1,0.999,-1,0,,,0,"));
    }

    @ParameterizedTest
    @CsvSource({
        "--csv --json, only one",
        "--since 2026-02-30, --since must be a date",
        "--since week, --since must be a duration",
        "--until 7d, --until must be a date",
        "--since 2026-03-02 --until 2026-03-02, exclusive",
        "--since 2026-05-01, where the data ends",
        "other, no job",
        "--label team, KEY=VALUE",
        "--label team=a, labels of default/web are unknown",
        "--namespace shop, no service of",
        "--namespace shop web, no job"
    })
    void shouldRefuseAWrongCall(String args, String complaint) {
        assertThatThrownBy(() -> report(args.split(" ")))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void shouldGiveNoFigureIfADayCannotBeRead() {
        WrittenOutput.append(output.file(StreamName.SLA_STATS), "{\"stream\":\"sla-st\n");

        assertThatThrownBy(this::report).isInstanceOf(CommandFailure.class).hasMessageContaining("part-0.jsonl");
    }

    @Test
    void shouldRefuseFiguresOfWhichSomeWereDeleted() throws IOException {
        Files.writeString(Manifest.file(folder), "{\"lengths\": {\"sla-stats\": 100000}}");

        assertThatThrownBy(this::report).hasMessageContaining("rows of sla-stats were deleted");
    }
}
