package dev.muster.log.read;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static dev.muster.view.WrittenOutput.append;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.Row;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.TaskState;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FolderReadingTest {
    private static final JobId WEB = new JobId("default", "web");

    @TempDir
    Path folder;

    private WrittenOutput output;
    private OutputReader reader;
    private Path stats;

    @BeforeEach
    void open() throws IOException {
        output = new WrittenOutput(folder).write(live());
        stats = output.file(StreamName.JOB_STATS);
        reader = OutputReader.open(reading(folder), OutputReader.STATE, Duration.ofMinutes(10));
    }

    private Rows rows() throws IOException {
        return reader.read().clusters().get(0).rows();
    }

    private String line(Row row) {
        return output.json(row, END) + "\n";
    }

    @Test
    void shouldLetTheHighestSeqWinInWhicheverFile() throws IOException {
        String oldWeb = line(service("web", 2, 0, 1));
        String oldApi = line(service("api", 2, 2, 1));
        output.write(service("web", 2, 2, 1)).remove(service("api", 2, 2, 1));
        append(stats.resolveSibling("part-1.jsonl"), oldWeb + oldApi);

        assertThat(rows().jobs().values()).containsExactly(service("web", 2, 2, 1));
    }

    @Test
    void shouldLetTheHighestSeqWinHoweverARecordIsLaidOut() throws IOException {
        String oldWeb = line(service("web", 2, 0, 1));
        append(stats, line(service("api", 2, 0, 1)));
        append(stats, " " + line(service("web", 2, 2, 1)) + " " + line(service("api", 2, 2, 1)) + "\n" + oldWeb);

        assertThat(rows().jobs().values()).containsExactlyInAnyOrder(service("web", 2, 2, 1), service("api", 2, 2, 1));
    }

    @Test
    void shouldWaitForTheEndOfALineAndSkipDotFiles() throws IOException {
        String line = line(service("web", 2, 2, 1));
        append(stats, line.substring(0, 40));
        append(stats.resolveSibling(".part-1.jsonl"), line(service("hidden", 1, 1, 0)));
        assertThat(rows().jobs()).isEmpty();

        append(stats, line.substring(40));
        assertThat(rows().jobs()).containsOnlyKeys(WEB);
        assertThat(reader.read().doubt()).isNull();
    }

    @Test
    void shouldReadLinesOfAnyLength() throws IOException {
        String name = "ü".repeat(100_000);
        output.write(service("web", 1, 1, 0), service(name, 1, 1, 0), service("api", 1, 1, 0));

        assertThat(rows().jobs()).hasSize(3).containsKey(new JobId("default", name));
    }

    @ParameterizedTest(name = "regrown by {0} rows")
    @ValueSource(ints = {0, 1, 3})
    void shouldForgetWhatAResumedRunCutAway(int regrown) throws IOException {
        String kept = line(service("web", 2, 2, 1));
        append(stats, kept + line(service("cut", 2, 2, 1)));
        assertThat(rows().jobs()).hasSize(2);

        Files.writeString(stats, kept);
        IntStream.range(0, regrown).forEach(i -> output.write(END, List.of(service("re" + i, 2, 2, 1))));

        assertThat(rows().jobs()).hasSize(1 + regrown).containsKey(WEB).doesNotContainKey(new JobId("default", "cut"));
    }

    @Test
    void shouldForgetAFileThatIsGone() throws IOException {
        output.write(service("web", 2, 2, 1));
        assertThat(rows().jobs()).hasSize(1);

        Files.delete(stats);
        assertThat(rows().jobs()).isEmpty();
    }

    @Test
    void shouldHideTheRowsOfAnotherEpoch() throws IOException {
        output.write(service("old", 1, 1, 0));
        WrittenOutput next = new WrittenOutput(folder, "default", 2).write(service("web", 1, 1, 0));
        assertThat(rows().jobs()).containsOnlyKeys(new JobId("default", "old"));

        next.write(live());
        assertThat(rows().jobs()).containsOnlyKeys(WEB);
    }

    @Test
    void shouldCloseAnEpisodeThatALaterOneSupersedes() throws IOException {
        ViolationRow later =
                violation("web", END).state(ViolationRow.State.RESOLVED).build();
        ViolationRow other = violation("api", END.minusSeconds(900)).build();
        output.write(violation("web", END.minusSeconds(900)).build(), later, other);

        assertThat(rows().episodes()).containsExactly(later, other);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"groups\"", "\"seq\"", "}"})
    void shouldDoubtAStreamWithADamagedRecord(String lost) throws IOException {
        append(stats, line(service("api", 1, 1, 0)).replace(lost, "\"other\""));
        output.write(service("web", 1, 1, 0));

        Snapshot snapshot = reader.read();
        assertThat(snapshot.clusters().get(0).rows().jobs()).containsOnlyKeys(WEB);
        Freshness freshness = snapshot.freshness(snapshot.clusters().get(0), Instant.now());
        assertThat(freshness.state()).isEqualTo(Freshness.State.UNKNOWN);
        assertThat(freshness.text()).contains("job-stats", "part-0.jsonl");
    }

    @Test
    void shouldNotCallAnOutputStaleBecauseItTookLongToRead() throws IOException {
        output.write(SourcesRowBuilder.builder()
                .state(SourceState.LIVE)
                .asOf(Instant.now().minusSeconds(3600))
                .build());
        Feed files = new FolderFeed(folder);
        Feed slow = new Feed() {
            @Override
            public boolean read(
                    Map<StreamName, ? extends Listener> streams, Set<StreamName> allVersions, Duration patience)
                    throws IOException {
                if (streams.containsKey(StreamName.JOB_STATS)) {
                    // An hour has passed since the sources row was read, and Muster has written on.
                    output.write(live());
                }
                return files.read(streams, allVersions, patience);
            }

            @Override
            public boolean emptied(StreamName streamName, String sourcesKey) {
                return files.emptied(streamName, sourcesKey);
            }

            @Override
            public void close() {}
        };

        Snapshot snapshot = new OutputReader(slow, reading(folder), OutputReader.STATE, Duration.ofMinutes(10))
                .catchUp()
                .read();

        assertThat(snapshot.freshness(snapshot.clusters().get(0), Instant.now()).live())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"LIVE, 2 3 4", "ENDED, 1 2 3 4"})
    void shouldSkipReplacedVersionsOfThePastButForAReplay(SourceState state, String restarts) throws IOException {
        output.write(
                SourcesRowBuilder.builder().state(state).asOf(Instant.now()).build());
        List<String> seen = new ArrayList<>();
        reader.followHistory(record -> seen.add(String.valueOf(((RunRow) record.row()).restarts())));

        for (int first : List.of(1, 3)) {
            output.write(
                    run("web", "t", "n1").restarts(first).build(),
                    run("web", "t", "n1").restarts(first + 1).build());
            reader.read();
        }

        assertThat(String.join(" ", seen)).isEqualTo(restarts);
    }

    @Test
    void shouldKeepOpenRunsButOnlyTheLatestEndedOnes() throws IOException {
        output.write(run("web", "open", "n1").build());
        output.write(
                END,
                IntStream.rangeClosed(0, RecentRuns.MAX_ENDED)
                        .mapToObj(i -> run("web", "t" + i, "n1")
                                .state(TaskState.SUCCEEDED)
                                .build())
                        .toList());
        RecentRuns runs = reader.followHistory(record -> {});

        List<String> kept = runs.of(reader.read().clusters().get(0), run -> true).stream()
                .map(RunRow::task)
                .toList();
        assertThat(kept).hasSize(RecentRuns.MAX_ENDED + 1).startsWith("open").doesNotContain("t0");
    }

    @Test
    void shouldForgetTheRunsThatAnEarlierEpochLeftOpen() throws IOException {
        output.write(END, List.of(Given.ended(), run("web", "open", "n1").build()));
        RecentRuns runs = reader.followHistory(record -> {});
        Cluster before = reader.read().clusters().get(0);
        assertThat(runs.of(before, run -> true)).hasSize(1);

        new WrittenOutput(output.folder(), output.cluster(), output.epoch() + 1)
                .write(END.plusSeconds(1), List.of(Given.ended()));
        reader.read();

        assertThat(runs.of(before, run -> true)).isEmpty();
    }
}
