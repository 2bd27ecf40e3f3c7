package dev.muster.log.sink.folder;

import static dev.muster.log.sink.folder.FolderRun.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Called;
import dev.muster.config.Settings;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.SlaTable;
import dev.muster.log.row.SlaRow;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Given;
import dev.muster.view.SlaDays;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder is compacted by the clock of the slowest subtask, and in a replay another can be days ahead of that. */
class RowsAheadOfTheClockTest {
    private static final Instant OUTAGE = START.plus(Duration.ofDays(5));
    private static final LocalDate DAY = LocalDate.parse("2026-03-07");

    @TempDir
    Path folder;

    @BeforeEach
    void replay() throws IOException {
        try (FolderRun run = new FolderRun(
                folder, Settings.read(null, Map.of("history", "60d")).folder(), false)) {
            for (int day = 0; day < 34; day++) {
                run.put(
                        Given.service("slow", 100, day, null),
                        Given.violation("slow", run.clock()).build(),
                        SlaDays.day(
                                        "slow",
                                        START.plus(Duration.ofDays(day))
                                                .toString()
                                                .substring(0, 10),
                                        0)
                                .closed(true)
                                .build());
                if (day == 0) {
                    runAhead(run);
                }
                run.pass(Duration.ofDays(1));
            }
        }
    }

    private static void runAhead(FolderRun run) throws IOException {
        run.setClock(OUTAGE);
        run.put(Given.service("fast", 1, 0, 0), Given.violation("fast", OUTAGE).build());
        run.setClock(OUTAGE.plus(Duration.ofDays(1)));
        run.remove(Given.violation("fast", OUTAGE).build());
        run.put(SlaDays.day("fast", DAY.toString(), 600).closed(true).build());
        run.setClock(START);
    }

    @Test
    void shouldReportTheirDay() {
        Called report = Called.command("report", folder, "--json", "fast", "--since", DAY.toString());

        assertThat(report.json().at("/groups/0/overBudgetSeconds").asInt()).isEqualTo(600);
    }

    @Test
    void shouldShowTheirDayOnThePage() throws IOException {
        SlaTable table = SlaTable.following();
        try (OutputReader reader = OutputReader.open(Given.reading(folder), Set.of(), Duration.ofSeconds(30))) {
            reader.readSla(table, Days.before(reader.read().endOfData(Instant.now()), Days.DEFAULT_COUNT));
        }

        assertThat(table.rows("default", new JobId("default", "fast")))
                .extracting(SlaRow::day)
                .containsExactly(DAY);
    }

    @Test
    void shouldShowTheirViolationAtItsTime() {
        Called status =
                Called.command("status", folder, "--at", OUTAGE.plusSeconds(60).toString(), "fast");

        assertThat(status.out()).contains("availability");
    }
}
