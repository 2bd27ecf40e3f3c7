package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.ViolationRow;
import dev.muster.testing.Output;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Resumes a replay whose state folder is damaged or another cluster's. The state is of two runs, one after the other. */
@ResourceLock("the JVM's signal handlers")
class ResumeIT {
    private static final List<String> STREAMS = List.of("job-stats", "client-status", "node-status", "sla-violations");

    @TempDir
    static Path scratch;

    private static Path work;
    private static Path older;
    private static Path newer;
    private static Output undisturbed;

    private record Ended(int exit, String err) {}

    @BeforeAll
    static void runTwice() throws IOException {
        work = Files.createDirectory(scratch.resolve("work"));
        List<String> story = Files.readAllLines(Path.of("src/test/resources/golden/input.jsonl"));
        Files.write(work.resolve("input.jsonl"), story.subList(0, story.size() / 2));
        assertThat(run("east").exit()).isZero();
        older = savepoints().get(0);
        Files.write(work.resolve("input.jsonl"), story);
        assertThat(run("east").exit()).isZero();
        newer = savepoints().stream()
                .filter(path -> !path.equals(older))
                .findFirst()
                .orElseThrow();
        undisturbed = Output.of(work.resolve("out"));
        FileUtils.copyDirectory(work.toFile(), scratch.resolve("copy").toFile());
    }

    @AfterEach
    void putBack() throws IOException {
        FileUtils.deleteDirectory(work.toFile());
        FileUtils.copyDirectory(scratch.resolve("copy").toFile(), work.toFile());
    }

    private static Ended run(String cluster) {
        StringWriter err = new StringWriter();
        int exit = Main.execute(
                new PrintWriter(new StringWriter()),
                new PrintWriter(err),
                "run",
                "--cluster=" + cluster,
                "--input=" + work.resolve("input.jsonl"),
                "--output=" + work.resolve("out"),
                "--state=" + work.resolve("state"),
                // As with real amounts of state, which lie in files beside the metadata.
                "-Dexecution.checkpointing.data-inline-threshold=0");
        return new Ended(exit, err.toString());
    }

    private static List<Path> savepoints() throws IOException {
        return list(work.resolve("state/savepoints"));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    static void cutInHalf(Path file) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    }

    private static void assertUndisturbed() {
        Output output = Output.of(work.resolve("out"));
        for (String stream : STREAMS) {
            assertThat(output.bodies(stream)).as(stream).isNotEmpty().isEqualTo(undisturbed.bodies(stream));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"metadata cut", "state zeroed", "state missing"})
    void shouldFallBackToTheOneBeforeAndSaySo(String damage) throws IOException {
        Path largest = list(newer).stream()
                .filter(file -> !file.endsWith("_metadata"))
                .max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
        switch (damage) {
            case "metadata cut" -> cutInHalf(newer.resolve("_metadata"));
            case "state zeroed" -> Files.write(largest, new byte[(int) Files.size(largest)]);
            default -> Files.delete(largest);
        }

        Ended resumed = run("east");

        assertThat(resumed.err()).containsSubsequence(newer + " cannot be restored", "Falling back to " + older);
        assertThat(resumed.exit()).isZero();
        assertUndisturbed();
        assertThat(savepoints()).hasSize(2).contains(older).doesNotContain(newer);
    }

    @Test
    void shouldSayInOneLineWhatToDoWithNoneLeft() throws IOException {
        cutInHalf(newer.resolve("_metadata"));
        Files.write(older.resolve("_metadata"), new byte[0]);

        Ended refused = run("east");

        assertThat(refused.err())
                .hasLineCount(1)
                .contains("cannot be restored", "and " + work.resolve("out") + " away to start without state");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(Output.of(work.resolve("out"))).isEqualTo(undisturbed);
    }

    @Test
    void shouldFindTheNewestWhateverTheFilesTimesSayAndKeepOnlyTwo() throws IOException {
        assertThat(newer.resolve("_metadata").toFile().setLastModified(0)).isTrue();

        assertThat(run("east").err()).startsWith("Resuming from " + newer);
        assertThat(savepoints()).hasSize(2).contains(newer).doesNotContain(older);
    }

    @Test
    void shouldCountTheViolationsThatFiredBeforeTheResume() {
        long firing = undisturbed.rows(ViolationRow.class).stream()
                .filter(episode -> episode.state() == ViolationRow.State.FIRING)
                .count();

        assertThat(firing).isPositive();
        assertThat(run("east").err()).contains("Violations: " + firing + " firing, 0 resolved.");
    }

    @Test
    void shouldRefuseAnotherClusterWithTheStoredName() throws IOException {
        FileUtils.deleteDirectory(work.resolve("out").toFile());

        Ended refused = run("west");

        assertThat(refused.err()).hasLineCount(1).contains("\"west\", but the state is that of cluster \"east\"");
        assertThat(refused.exit()).isEqualTo(2);
    }
}
