package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.BadSetting;
import dev.muster.local.CommandFailure;
import dev.muster.log.folder.Manifest;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.StreamName;
import dev.muster.view.Given;
import dev.muster.view.SlaDays;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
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
                        default/web main 99.936% 99.9% 36% 2d 1m50s 0s 0 100.000% 3s/8s
                        default/api main 99.999% 99.9% 99% 1d 1s 0s 0 100.000% -
                        """);
    }

    @Test
    void shouldSayThatNothingWasMeasured() {
        assertThat(report("--until", "2026-02-01").out())
                .contains("Nothing was measured from 2026-01-02 to 2026-01-31");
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
        "other, no job"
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
