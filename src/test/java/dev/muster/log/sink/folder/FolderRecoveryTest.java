package dev.muster.log.sink.folder;

import static dev.muster.log.sink.folder.FolderRun.START;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.config.FolderSettings;
import dev.muster.log.Json;
import dev.muster.log.folder.ClusterFile;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.folder.FolderRun.Checkpoint;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder after a crash, and after another program has changed it. */
class FolderRecoveryTest {
    @TempDir
    Path folder;

    private FolderRun run;

    @BeforeEach
    void start() throws IOException {
        run = new FolderRun(folder, FolderSettings.DEFAULTS, false);
        run.put(service("web", 2, 0, 1), violation("web", run.clock()).build(), ended("first"));
        run.pass(ofMinutes(1));
    }

    @AfterEach
    void stop() throws IOException {
        run.close();
    }

    private RunRow ended(String task) {
        return run("web", task, "n1").state(TaskState.FAILED).ended(run.clock()).build();
    }

    /** The names of all files but the manifest, with the text of the plain ones. */
    private Map<Path, String> files() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, file.toString().endsWith(".jsonl") ? Files.readString(file) : "");
            }
        }
        files.remove(Manifest.file(folder));
        return files;
    }

    private Freshness freshness() throws IOException {
        try (OutputReader reader = OutputReader.open(reading(folder), OutputReader.STATE, ofMinutes(1))) {
            Snapshot snapshot = reader.read();
            return snapshot.freshness(snapshot.clusters().get(0), Instant.now());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void shouldGoBackToAnyRecentCheckpointAcrossCompactions(int seed) throws IOException {
        Random random = new Random(seed);
        List<Map.Entry<Checkpoint, Map<Path, String>>> taken = new ArrayList<>();
        for (int round = 0; round < 12; round++) {
            taken.add(Map.entry(run.checkpoint(), files()));
            for (int step = random.nextInt(8); step > 0; step--) {
                run.put(service("job" + random.nextInt(4), round, step, 0), ended(round + "-" + step));
                run.remove(service("job" + random.nextInt(4), 0, 0, 0));
                run.pass(ofHours(random.nextInt(13)));
            }
            if (random.nextBoolean()) {
                int back = Math.max(0, taken.size() - 1 - random.nextInt(2));
                run.restore(taken.get(back).getKey());

                Map<Path, String> found = files();
                Map<Path, String> expected = new TreeMap<>(taken.get(back).getValue());
                // Archives that have expired since do not come back.
                expected.keySet().removeIf(file -> file.toString().endsWith(".gz") && !found.containsKey(file));
                assertThat(found).isEqualTo(expected);
                assertThat(freshness().state()).isEqualTo(Freshness.State.ENDED);
                taken.clear();
            }
        }
    }

    @Test
    void shouldKeepTheArchiveThatACheckpointNeedsPastItsTime() throws IOException {
        Checkpoint checkpoint = run.checkpoint();
        Map<Path, String> before = files();
        for (int day = 0; day < 10; day++) {
            run.put(service("web", day, day, 1), ended("t" + day));
            run.pass(ofDays(1));
        }

        run.restore(checkpoint);

        assertThat(files()).isEqualTo(before);
    }

    /** The steps are: staging the files, and then committing the archive, the finished runs and the new file. */
    @ParameterizedTest(name = "{0} files committed")
    @ValueSource(ints = {0, 1, 2, 3})
    void shouldSurviveACrashAtEachStepOfACompaction(int committed) throws IOException {
        run.put(run("web", "open", "n1").build());
        Checkpoint checkpoint = run.checkpoint();
        Map<Path, String> before = files();
        List<RunRow> rows = Output.of(folder).rows(RunRow.class);
        StreamFolder runs = new StreamFolder(folder, StreamName.RUNS);
        try (Compaction compaction =
                new Compaction(runs, run.clock(), Instant.MAX, 0, Files.size(runs.records()), null)) {
            compaction.prepare();
            compaction.catchUp();
            compaction.commit();
        }
        List<Path> steps = List.of(runs.archive(run.clock(), 0), runs.finished(run.clock(), 0), runs.records());
        for (Path file : steps.subList(committed, steps.size())) {
            Files.move(file, file.resolveSibling("." + file.getFileName() + ".staged"));
        }
        if (committed < steps.size()) {
            Files.writeString(runs.records(), before.get(runs.records()));
        }
        assertThat(Output.of(folder).rows(RunRow.class)).isEqualTo(rows);

        run.restore(checkpoint);

        assertThat(files()).isEqualTo(before);
    }

    @Test
    void shouldGoBackToTheFirstReleasesCheckpointAfterACompaction() throws IOException {
        Map<String, Long> lengths = new HashMap<>();
        run.checkpoint().position().streams().forEach((name, stream) -> lengths.put(name, stream.length()));
        Map<Path, String> before = files();
        byte[] stored = Json.bytes(Map.of("epoch", 1, "lengths", lengths));
        run.put(service("web", 2, 2, 1));
        run.pass(ofDays(1));

        run.restore(new Checkpoint(new FolderPositionSerializer().deserialize(1, stored), START));

        assertThat(files()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "cut short", "moved", "deleted with its folder"})
    void shouldSayUnknownUntilALostStreamIsWrittenAgain(String fault) throws IOException {
        Checkpoint checkpoint = run.checkpoint();
        Path file = FolderOutput.file(folder, StreamName.SLA_VIOLATIONS);
        switch (fault) {
            case "emptied" -> Files.writeString(file, "");
            case "cut short" -> Files.writeString(file, Files.readString(file).substring(0, 50));
            case "moved" -> Files.move(file, file.resolveSibling("records.jsonl.1"));
            default -> FileUtils.deleteDirectory(file.getParent().toFile());
        }
        assertThat(freshness().text()).startsWith("Unknown").contains("sla-violations");
        assertThatThrownBy(() -> run.pass(ofMinutes(1))).hasMessageContaining(file + " was emptied");

        run.restore(checkpoint);
        // Neither a checkpoint nor a crash in the middle of the repair ends the doubt.
        run.restore(run.checkpoint());
        assertThat(freshness().state()).isEqualTo(Freshness.State.UNKNOWN);

        run.put(violation("web", START).build());
        run.pass(ofMinutes(1));
        assertThat(freshness().state()).isEqualTo(Freshness.State.ENDED);
        assertThat(Output.of(folder).records("sla-violations")).hasSize(1);
    }

    @Test
    void shouldNotTakeAFileThatHasGrownAgainForTheCheckpoints() throws IOException {
        Checkpoint checkpoint = run.checkpoint();
        Files.writeString(FolderOutput.file(folder, StreamName.JOB_STATS), "");
        run.restore(checkpoint);
        run.put(service("api", 2, 0, 1), service("web", 2, 0, 1));
        run.pass(ofMinutes(1));

        run.restore(checkpoint);

        assertThat(Output.of(folder).rows(JobStatsRow.class)).isEmpty();
        assertThat(freshness().state()).isEqualTo(Freshness.State.UNKNOWN);
    }

    @Test
    void shouldStopAWriterWhoseSuccessorHasWrittenOnlyHistory() throws IOException {
        Checkpoint checkpoint = run.checkpoint();
        try (FolderRun successor = new FolderRun(folder, checkpoint)) {
            successor.put(ended("second"));
            successor.pass(ofMinutes(1));
        }

        run.put(ended("zombie"));

        assertThatThrownBy(() -> run.pass(ofMinutes(1))).hasMessageContaining("changed by another program");
        assertThat(Output.of(folder).rows(RunRow.class))
                .extracting(RunRow::task)
                .containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void shouldWriteOnWhenOnlyHistoryIsRotatedAway() throws IOException {
        Path file = FolderOutput.file(folder, StreamName.RUNS);
        Files.move(file, file.resolveSibling("records.jsonl.1"));
        run.put(ended("second"));
        run.pass(ofMinutes(1));

        assertThat(Output.of(folder).rows(RunRow.class))
                .extracting(RunRow::task)
                .containsExactly("second");
        assertThat(freshness().state()).isEqualTo(Freshness.State.ENDED);
    }

    @Test
    void shouldRefuseANewRunInAFolderThatHoldsOnlyHistory() throws IOException {
        run.pass(ofDays(1));
        for (Path file : files().keySet()) {
            if (file.toString().endsWith(".jsonl")) {
                Files.delete(file);
            }
        }

        assertThatThrownBy(() -> FolderOutput.prepare(folder, "c", false)).isInstanceOf(BadSetting.class);
    }

    @Test
    void shouldRefuseToResumeInAnotherClustersFolder() throws Exception {
        run.pass(ofDays(1));

        assertThatThrownBy(() -> FolderOutput.prepare(folder, "other", true))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("holds the output of cluster");
        assertThat(ClusterFile.read(folder)).isNotEqualTo("other");
    }
}
