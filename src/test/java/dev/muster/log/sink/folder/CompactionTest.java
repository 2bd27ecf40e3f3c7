package dev.muster.log.sink.folder;

import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.config.FolderSettings;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Reject;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.Child;
import dev.muster.testing.Output;
import dev.muster.testing.Records;
import dev.muster.view.SlaDays;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest {
    @TempDir
    Path folder;

    private FolderRun replay() throws IOException {
        return new FolderRun(folder, FolderSettings.DEFAULTS, false);
    }

    private OutputReader reader() throws IOException {
        return OutputReader.open(reading(folder), OutputReader.STATE, ofMinutes(1));
    }

    private List<Segment> archives(StreamName streamName) throws IOException {
        return new StreamFolder(folder, streamName).archives();
    }

    private List<JsonNode> archived(StreamName streamName) throws IOException {
        List<JsonNode> records = new ArrayList<>();
        for (Segment archive : archives(streamName)) {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(archive.file()))) {
                new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .map(Output::json)
                        .forEach(records::add);
            }
        }
        return records;
    }

    private static RunRow ended(String task, Instant time) {
        return run("web", task, "n1").state(TaskState.FAILED).ended(time).build();
    }

    @Test
    void shouldKeepCurrentRowsInPlainTextAndReplacedOnesForAWeek() throws IOException {
        try (FolderRun run = replay()) {
            run.put(service("quiet", 1, 1, 0), service("gone", 1, 1, 0));
            run.remove(service("gone", 1, 1, 0));
            for (int day = 1; day <= 30; day++) {
                run.put(service("web", 30, day, 0));
                run.pass(ofDays(1));
            }
        }

        assertThat(Output.of(folder).records("job-stats")).hasSize(2);
        assertThat(Output.of(folder).rows(JobStatsRow.class))
                .containsExactly(service("quiet", 1, 1, 0), service("web", 30, 30, 0));
        assertThat(Output.of(folder).records("sources")).hasSize(1);
        assertThat(archived(StreamName.JOB_STATS))
                .filteredOn(record -> record.get("job").asText().equals("web"))
                .extracting(record -> record.get("active").asInt())
                .containsOnly(23, 24, 25, 26, 27, 28, 29, 30);
    }

    @ParameterizedTest(name = "keep {0} days")
    @CsvSource({", 30", "3, 3"})
    void shouldLeaveHistoryInPlainTextAndEachRecordOnce(Integer keep, int days) throws IOException {
        try (FolderRun run =
                new FolderRun(folder, new FolderSettings(ofDays(7), keep == null ? null : ofDays(keep)), false)) {
            run.put(
                    run("web", "open", "n1").build(),
                    violation("open", run.clock()).build());
            for (int day = 1; day <= 30; day++) {
                ViolationRow firing = violation("web", run.clock()).build();
                run.put(run("web", "t" + day, "n1").build(), ended("t" + day, run.clock()), firing);
                run.put(violation("web", run.clock())
                        .state(ViolationRow.State.RESOLVED)
                        .build());
                run.remove(firing);
                run.put(new Reject("input", day, "not JSON"));
                run.pass(ofDays(1));
            }
        }

        Output output = Output.of(folder);
        assertThat(output.records("rejects")).hasSize(days);
        assertThat(output.records("runs")).hasSize(days + 1);
        assertThat(output.rows("runs", "task", "open")).hasSize(1);
        assertThat(output.records("sla-violations")).hasSize(3 * days + 1);
        assertThat(output.rows(ViolationRow.class))
                .extracting(ViolationRow::job)
                .containsExactly("open");
        assertThat(archives(StreamName.RUNS)).hasSize(Math.min(7, days));
    }

    @Test
    void shouldKeepTheRecordsOfAnEpisodeInOneFile() throws IOException {
        try (FolderRun run = replay()) {
            run.put(
                    violation("web", run.clock()).build(),
                    violation("web", run.clock())
                            .state(ViolationRow.State.RESOLVED)
                            .build());
            run.pass(ofDays(1));
        }

        assertThat(archives(StreamName.SLA_VIOLATIONS)).hasSize(1);
        assertThat(Files.readAllLines(FolderOutput.file(folder, StreamName.SLA_VIOLATIONS)))
                .hasSize(2);
    }

    @Test
    void shouldNotTakeANameForAField() throws IOException {
        String name = "\"deleted\":true,\"ended\":\"";
        try (FolderRun run = replay()) {
            run.put(service(name, 1, 1, 0), run(name, name, name).build());
            run.pass(ofDays(1));
        }

        for (StreamName streamName : List.of(StreamName.JOB_STATS, StreamName.RUNS)) {
            assertThat(archives(streamName)).hasSize(1);
            assertThat(Files.readAllLines(FolderOutput.file(folder, streamName)))
                    .hasSize(1);
        }
    }

    @Test
    void shouldNotTakeAMapKeyForARemoval() throws IOException {
        SerializedRecord web =
                new RecordWriter("default", 1).write(service("web", 1, 1, 0), 1, FolderRun.START.toEpochMilli());
        // No map in today's rows has booleans for values, but a record may gain fields.
        String flagged = web.text().replaceFirst("}$", ",\"flags\":{\"deleted\":true}}");
        try (FolderRun run = replay();
                OutputReader reader = reader()) {
            run.write(Records.of(web.streamName(), web.key(), false, flagged, null));
            run.pass(ofDays(1));

            assertThat(archives(StreamName.JOB_STATS)).hasSize(1);
            assertThat(reader.read().clusters().get(0).rows().jobs().values()).containsExactly(service("web", 1, 1, 0));
        }
    }

    @Test
    void shouldCompactALargeStreamAfterAnHourWhileALiveRunWritesOn() throws IOException {
        List<Integer> written = new ArrayList<>();
        try (FolderRun run = new FolderRun(folder, FolderSettings.DEFAULTS, true)) {
            for (int i = 0; i < 5000; i++) {
                run.put(service("web", i, i, 0));
            }
            run.pass(ofMinutes(59));
            assertThat(folder.resolve("job-stats/history")).doesNotExist();

            run.pass(ofMinutes(1));
            await().atMost(Child.PATIENCE).pollInSameThread().until(() -> {
                written.add(written.size());
                run.put(service("job" + written.size(), 1, 1, 0));
                run.pass(Duration.ofMillis(1));
                return !archives(StreamName.JOB_STATS).isEmpty();
            });
        }

        assertThat(Output.of(folder).records("job-stats")).hasSize(1 + written.size());
        assertThat(archived(StreamName.JOB_STATS)).hasSize(5000 + written.size());
    }

    @Test
    void shouldLeaveRecordsThatAreAheadUntilTheClockHasPassedThem() throws IOException {
        try (FolderRun run = replay()) {
            run.put(service("web", 3, 0, 0), service("web", 3, 1, 0));
            run.setClock(FolderRun.START.plus(ofHours(30)));
            run.put(service("web", 3, 2, 0), service("web", 3, 3, 0));
            run.setClock(FolderRun.START);

            run.pass(ofDays(1));
            assertThat(activeInCurrentFile()).containsExactly(1, 2, 3);

            run.pass(ofDays(1));
            assertThat(activeInCurrentFile()).containsExactly(3);

            run.pass(ofDays(1));
            assertThat(archives(StreamName.JOB_STATS)).hasSize(2);
        }
    }

    @Test
    void shouldNotLeaveALiveRunsRecordsForAFarFuture() throws IOException {
        try (FolderRun run = new FolderRun(folder, FolderSettings.DEFAULTS, true)) {
            run.put(service("web", 3, 0, 0));
            run.setClock(Instant.now().plus(ofDays(3650)));
            run.put(service("web", 3, 1, 0), service("web", 3, 2, 0));
            run.setClock(FolderRun.START.plus(ofDays(1)));

            await().atMost(Child.PATIENCE).pollInSameThread().until(() -> {
                run.pass(Duration.ofMillis(1));
                return !archives(StreamName.JOB_STATS).isEmpty();
            });
        }

        assertThat(activeInCurrentFile()).containsExactly(2);
    }

    private List<Integer> activeInCurrentFile() throws IOException {
        return Files.readAllLines(FolderOutput.file(folder, StreamName.JOB_STATS)).stream()
                .map(line -> Output.json(line).get("active").asInt())
                .toList();
    }

    @Test
    void shouldLeaveTheFirstDayOfAReplayWhole() throws IOException {
        try (FolderRun run = replay()) {
            for (int i = 0; i < 5000; i++) {
                run.put(service("web", i, i, 0));
            }
            run.pass(ofHours(23));
        }

        assertThat(Output.of(folder).records("job-stats")).hasSize(5000);
    }

    @Test
    void shouldShowARunningReaderEveryRowAtEveryMoment() throws Exception {
        try (FolderRun run = replay();
                OutputReader reader = reader()) {
            run.put(service("quiet", 1, 1, 0), service("web", 0, 0, 0));
            run.pass(ofHours(1));
            AtomicBoolean writing = new AtomicBoolean(true);
            CompletableFuture<Void> readings = CompletableFuture.runAsync(() -> {
                do {
                    Snapshot snapshot = assertDoesNotThrow(() -> reader.read());
                    Cluster cluster = snapshot.clusters().get(0);
                    assertThat(snapshot.doubt()).isNull();
                    assertThat(cluster.doubt()).isNull();
                    assertThat(cluster.source()).isNotNull();
                    assertThat(cluster.rows().jobs()).hasSize(2);
                } while (writing.get());
            });
            for (int i = 1; i <= 400; i++) {
                run.put(service("web", i, i, 0));
                run.pass(ofHours(6));
            }
            writing.set(false);
            readings.join();

            assertThat(reader.read().clusters().get(0).rows().jobs().values()).contains(service("web", 400, 400, 0));
        }
    }

    @Test
    void shouldGiveReadersTheRunsOfTheLastDayAndNoOlderHistory() throws IOException {
        try (FolderRun run = replay();
                OutputReader reader = reader()) {
            RecentRuns followed = reader.followHistory(record -> {});
            run.put(run("web", "open", "n1").build());
            for (int day = 1; day <= 3; day++) {
                run.put(ended("t" + day, run.clock()));
                run.pass(ofDays(1));
                reader.read();
            }
            Cluster cluster = reader.read().clusters().get(0);

            try (OutputReader fresh = reader()) {
                for (RecentRuns runs : List.of(followed, fresh.runsMentioning("web"))) {
                    assertThat(runs.of(cluster, any -> true))
                            .extracting(RunRow::task)
                            .containsExactly("open", "t3");
                }
            }
        }
    }

    @Test
    void shouldFindARemovedJobByItsOlderRuns() throws IOException {
        try (FolderRun run = replay()) {
            run.put(run("gone", "long-ago", "n1").ended(run.clock()).build());
            for (int day = 1; day <= 4; day++) {
                run.put(ended("t" + day, run.clock()));
                run.pass(ofDays(1));
            }
        }

        assertThat(Called.command("status", folder, "gone").out()).contains("long-ago");
    }

    @Test
    void shouldEndTheReportOfAnUnfinishedReplayWithItsData() throws IOException {
        try (FolderRun run = replay()) {
            run.put(SourcesRowBuilder.builder()
                    .state(SourceState.CATCHING_UP)
                    .replay(true)
                    .build());
            run.setClock(FolderRun.START.plus(ofHours(30)));
            run.put(
                    service("web", 1, 1, 0),
                    SlaDays.day("web", "2026-03-02", 60).build());
            run.checkpoint();
        }

        JsonNode report = Called.command("report", folder, "--json").json();
        assertThat(report.get("until").asText()).isEqualTo("2026-03-04");
        assertThat(report.at("/groups/0/overBudgetSeconds").asInt()).isEqualTo(60);
    }

    @Test
    void shouldGiveAFollowingReaderOnlyTheEndOfALargeHistory() throws IOException {
        String megabyte = "x".repeat(1_000_000);
        List<String> seen = new ArrayList<>();
        try (FolderRun run = replay();
                OutputReader reader = reader()) {
            for (int i = 1; i <= 40; i++) {
                run.put(run("web", "t" + i, "n1")
                        .nodeName(megabyte)
                        .ended(run.clock())
                        .build());
                run.pass(i == 1 ? ofDays(1) : ofMinutes(20));
            }
            run.pass(ofHours(1));
            reader.followHistory(record -> seen.add(((RunRow) record.row()).task()));
            reader.read();
        }

        assertThat(seen).hasSize(33).startsWith("t8").endsWith("t40");
    }

    @Test
    void shouldCarryADamagedRecordAlongSoThatReadersStillDoubt() throws IOException {
        try (FolderRun run = replay();
                OutputReader reader = reader()) {
            run.put(service("web", 1, 1, 0));
            run.write(Records.of(StreamName.JOB_STATS, "k", false, "{\"stream\":\"job-st", null));
            run.pass(ofDays(1));

            assertThat(archives(StreamName.JOB_STATS)).hasSize(1);
            assertThat(reader.read().doubt()).contains("job-stats");
        }
    }

    @Test
    void shouldKeepOnlyTheClosingRowOfADayAndReportOnDaysLongPast() throws IOException {
        try (FolderRun run = replay()) {
            for (int i = 0; i < 40; i++) {
                String day = LocalDate.ofInstant(run.clock(), ZoneOffset.UTC).toString();
                run.put(SlaDays.day("web", day, 1).closed(false).build());
                run.pass(Duration.ofDays(1));
                run.put(SlaDays.day("web", day, 2).build());
            }
            run.pass(Duration.ofDays(1));
            run.checkpoint();
        }

        assertThat(new StreamFolder(folder, StreamName.SLA_STATS).finished()).isNotEmpty();
        assertThat(Output.of(folder).records("sla-stats")).hasSize(40);
        assertThat(Called.command("report", folder, "--json", "--since", "60d")
                        .json()
                        .at("/groups/0/overBudgetSeconds")
                        .asInt())
                .isEqualTo(80);
    }
}
