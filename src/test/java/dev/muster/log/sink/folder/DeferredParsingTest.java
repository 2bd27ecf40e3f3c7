package dev.muster.log.sink.folder;

import static dev.muster.view.Given.NASTY;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.service;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.config.FolderSettings;
import dev.muster.log.Json;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Rows;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.folder.FolderRun.Checkpoint;
import dev.muster.state.cluster.JobId;
import dev.muster.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader that trusts the manifest's checksums must find what one does that parses every current row. */
class DeferredParsingTest {
    private static final List<String> NAMES = List.of("a", "a/b", "a%2Fb", "b", "ü", "\ud800", NASTY, "x".repeat(900));

    @TempDir
    Path folder;

    private FolderRun replay() throws IOException {
        return new FolderRun(folder, FolderSettings.DEFAULTS, false);
    }

    private OutputReader reader() throws IOException {
        return OutputReader.open(reading(folder), OutputReader.STATE, ofMinutes(1));
    }

    private Snapshot read() throws IOException {
        try (OutputReader reader = reader()) {
            return reader.read();
        }
    }

    private Snapshot readWithoutChecksums() throws IOException {
        byte[] manifest = Files.readAllBytes(Manifest.file(folder));
        Files.write(Manifest.file(folder), Json.bytes(((ObjectNode) Json.parse(manifest)).without("checksums")));
        Snapshot snapshot = read();
        Files.write(Manifest.file(folder), manifest);
        return snapshot;
    }

    /** Whether a reader gets to defer the parsing of placements. */
    private boolean intact() throws IOException {
        Manifest manifest = Manifest.read(folder);
        Long checksum = manifest.checksums().get("client-status");
        long length = manifest.lengths().get("client-status");
        if (checksum == null || length == 0) {
            return checksum != null;
        }
        try (FileTail file = new FileTail(FolderOutput.file(folder, StreamName.CLIENT_STATUS))) {
            return file.skipIfIntact(length, checksum, (bytes, from, to) -> true);
        }
    }

    private static List<Object> content(Snapshot snapshot) {
        Rows rows = snapshot.clusters().get(0).rows();
        List<Object> content = new ArrayList<>(List.of(rows.nodes(), new HashMap<>(rows.jobs())));
        content.add(snapshot.doubt());
        content.add(snapshot.clusters().get(0).doubt());
        for (String name : NAMES) {
            JobId id = new JobId("default", name);
            var job = rows.knownJobs().get(id);
            content.add(job == null ? null : job.name() + " " + job.type() + " " + job.parent());
            content.add(new HashSet<>(rows.placements(id)));
            content.add(rows.placements(id).size());
            content.add(new HashSet<>(rows.placementsOn(name)));
        }
        return content;
    }

    private static void change(FolderRun run, Random random) throws IOException {
        for (int i = random.nextInt(40); i > 0; i--) {
            String name = NAMES.get(random.nextInt(NAMES.size()));
            String other = NAMES.get(random.nextInt(NAMES.size()));
            Row row = switch (random.nextInt(8)) {
                case 0 -> service(name, i, i, 0);
                case 1 ->
                    batch(name).parent(other).name(i % 2 == 0 ? null : other).build();
                case 2 -> node(name).name(i % 2 == 0 ? null : other).build();
                default ->
                    on(name, other, i)
                            .nodeName(i % 3 == 0 ? "named" : null)
                            .message(name.repeat(i % 4))
                            .build();
            };
            if (random.nextInt(3) == 0) {
                run.remove(row);
            } else {
                run.put(row);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void shouldFindTheSameRowsThroughChangesCompactionsAndRestores(int seed) throws IOException {
        Random random = new Random(seed);
        try (FolderRun run = replay();
                OutputReader follower = reader()) {
            run.pass(ofHours(1));
            Checkpoint checkpoint = run.checkpoint();
            Snapshot last = follower.read();
            List<Object> lastExpected = content(readWithoutChecksums());
            for (int step = 0; step < 25; step++) {
                change(run, random);
                run.pass(ofHours(5));
                // These come after what the manifest covers.
                change(run, random);
                Checkpoint next = run.checkpoint();
                if (random.nextInt(5) == 0) {
                    run.restore(checkpoint);
                } else {
                    checkpoint = next;
                }

                List<Object> expected = content(readWithoutChecksums());
                Snapshot followed = follower.read();
                assertThat(intact()).isTrue();
                assertThat(content(read())).isEqualTo(expected);
                assertThat(content(followed)).isEqualTo(expected);
                assertThat(content(last))
                        .as("an earlier snapshot, first asked now")
                        .isEqualTo(lastExpected);
                last = followed;
                lastExpected = expected;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldPatchItsIndexToWhatANewReaderFinds(boolean deferring) throws IOException {
        Random random = new Random(7);
        try (FolderRun run = replay();
                OutputReader follower = reader()) {
            run.put(on("a", "b", 1).build(), service("a", 1, 1, 0));
            change(run, random);
            run.pass(ofHours(1));
            run.checkpoint();
            if (!deferring) {
                Files.delete(Manifest.file(folder));
            }
            Snapshot last = follower.read();
            List<Object> lastExpected = content(read());
            for (int step = 0; step < 25; step++) {
                change(run, random);
                run.checkpoint();
                Snapshot followed = follower.read();
                List<Object> expected = content(read());

                assertThat(content(followed)).isEqualTo(expected);
                assertThat(content(last)).as("the snapshot before").isEqualTo(lastExpected);
                last = followed;
                lastExpected = expected;
            }
        }
    }

    /** Spoils the first row, in a way that neither the file's length nor its last bytes show. */
    private Checkpoint damage(FolderRun run) throws IOException {
        run.put(
                on("web", "n1", 1).build(),
                on("api", "n1", 1).message("x".repeat(5000)).build());
        run.pass(ofHours(1));
        Checkpoint checkpoint = run.checkpoint();
        Path file = FolderOutput.file(folder, StreamName.CLIENT_STATUS);
        Files.writeString(file, Files.readString(file).replaceFirst("\"serving\"", "\"swerves\""));
        return checkpoint;
    }

    @ParameterizedTest(name = "restored {0}")
    @ValueSource(booleans = {false, true})
    void shouldReportADamagedRowThatNoViewAsksForUntilItIsReplaced(boolean restored) throws IOException {
        try (FolderRun run = replay()) {
            Checkpoint checkpoint = damage(run);
            if (restored) {
                run.restore(checkpoint);
            }
            for (int day = 0; day < 3; day++) {
                assertThat(read().doubt()).contains("client-status holds records that cannot be read");
                run.put(on("api", "n1", day).build());
                run.pass(ofDays(1));
                assertThat(intact()).isFalse();
            }

            run.put(on("web", "n1", 1).build());
            run.pass(ofDays(1));

            assertThat(read().doubt()).isNull();
            assertThat(intact()).isTrue();
        }
    }

    @Test
    void shouldChecksumTheFileOfAnEarlierReleaseOnceItIsCompacted() throws IOException {
        try (FolderRun run = replay()) {
            run.put(on("web", "n1", 1).build());
            Checkpoint now = run.checkpoint();
            Map<String, FolderPosition.OfStream> streams =
                    new HashMap<>(now.position().streams());
            streams.replaceAll(
                    (name, end) -> new FolderPosition.OfStream(end.generation(), end.length(), end.checksum(), null));
            run.restore(
                    new Checkpoint(new FolderPosition(1, streams, now.position().incomplete(), null), now.clock()));
            assertThat(intact()).isFalse();

            run.pass(ofDays(1));

            assertThat(intact()).isTrue();
            assertThat(read().clusters().get(0).rows().placementsOn("n1"))
                    .containsExactly(on("web", "n1", 1).build());
        }
    }

    @Test
    void shouldKeepTheChecksumOfLongLinesThatALiveRunAppendsDuringACompaction() throws IOException {
        try (FolderRun run = new FolderRun(folder, FolderSettings.DEFAULTS, true)) {
            run.put(on("web", "n1", 0).build());
            run.pass(ofDays(1));
            await().atMost(Child.PATIENCE).pollInSameThread().until(() -> {
                run.put(on("web", "n1", 1).message("x".repeat(200_000)).build());
                run.pass(ofMinutes(1));
                return !new StreamFolder(folder, StreamName.CLIENT_STATUS)
                        .archives()
                        .isEmpty();
            });

            assertThat(intact()).isTrue();
            assertThat(read().clusters().get(0).rows().placementsOn("n1"))
                    .extracting(row -> row.message().length())
                    .containsExactly(200_000);
        }
    }
}
