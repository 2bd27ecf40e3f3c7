package dev.muster.log.sink.folder;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.FolderSettings;
import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.Update;
import dev.muster.log.folder.JournalScope;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.journal.JournalInput;
import dev.muster.log.read.FiredEpisodes;
import dev.muster.log.read.JournalFiles;
import dev.muster.log.row.StreamName;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Node;
import dev.muster.testing.Output;
import dev.muster.view.Given;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a folder orders, compacts and restores its journal, and what a backtest reads of it. */
class JournalFolderTest {
    private static final FolderOutput.Journal ON = new FolderOutput.Journal(Set.of(), true);
    private static final Instant START = FolderRun.START;

    @TempDir
    Path folder;

    private FolderRun run(FolderSettings settings) throws IOException {
        return new FolderRun(folder, settings, ON, false);
    }

    private static JournalEntry node(String id) {
        return JournalEntry.of(Update.of(Node.of(id, new Stamp(0, START)).build()));
    }

    private List<String> current() {
        return Output.of(folder).records("journal").stream()
                .map(JournalFolderTest::brief)
                .toList();
    }

    /** The lines that a backtest of the time since then reads, without its last heartbeat. */
    private List<String> replayed(Duration from, Instant until) throws IOException {
        long first =
                JournalFiles.covering(folder, START.plus(from), until).input().first();
        try (InputStream journal = new JournalInput(folder, first, until)) {
            List<JsonNode> lines = new String(journal.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(Output::json)
                    .toList();
            assertThat(lines.get(lines.size() - 1))
                    .isEqualTo(Output.json("{\"kind\":\"heartbeat\",\"time\":\"" + until + "\"}"));
            return lines.subList(0, lines.size() - 1).stream()
                    .map(JournalFolderTest::brief)
                    .toList();
        }
    }

    private static String brief(JsonNode line) {
        return line.path("node").asText(line.get("kind").asText()) + " "
                + Duration.between(START, Instant.parse(line.get("time").asText()))
                + (line.has("carried") ? " carried" : "");
    }

    private JournalScope scope() throws IOException {
        return Manifest.read(folder).journal();
    }

    @Test
    void shouldWriteLinesInClockOrderOnceTheWatermarkHasReachedThemAlsoAcrossARestore() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            run.enter(node("ahead"), ofSeconds(30));
            run.enter(node("second"), ofSeconds(2));
            run.enter(node("first"), ofSeconds(1));
            run.pass(ofSeconds(10));
            assertThat(current()).containsExactly("first PT1S", "second PT2S");

            FolderRun.Checkpoint checkpoint = run.checkpoint();
            run.enter(node("undone"), ofSeconds(1));
            run.pass(ofMinutes(1));
            run.restore(checkpoint);
            run.enter(node("first").asCarried(), Duration.ZERO);
            run.enter(node("third"), ofSeconds(1));
            run.pass(ofMinutes(1));

            assertThat(current()).containsExactly("first PT1S", "second PT2S", "third PT11S", "ahead PT30S");
            assertThat(scope().wholeSince()).isZero();
        }
    }

    @Test
    void shouldStartEachFileWithASnapshotAndReadThemAsOneInput() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            run.enter(node("a"), Duration.ZERO);
            run.enter(node("gone"), Duration.ZERO);
            run.enter(JournalEntry.expiryOf(node("gone").update()), ofSeconds(1));
            run.enter(node("a"), ofSeconds(2));
            run.pass(ofDays(1));
            run.enter(node("b"), ofSeconds(1));
            run.pass(ofDays(1));
            run.enter(node("c"), ofSeconds(1));
            run.enter(node("later"), ofSeconds(9));
            run.pass(ofSeconds(10));
            Instant until = run.clock().minusSeconds(5);

            assertThat(current()).containsExactly("a PT48H carried", "b PT48H carried", "c PT48H1S", "later PT48H9S");
            assertThat(replayed(Duration.ZERO, until))
                    .containsExactly("a PT0S", "gone PT0S", "expiry PT1S", "a PT2S", "b PT24H1S", "c PT48H1S");
            assertThat(replayed(ofDays(1), until)).containsExactly("a PT24H carried", "b PT24H1S", "c PT48H1S");
            assertThat(JournalFiles.covering(folder, START, until).snapshot()).isNull();
            assertThat(JournalFiles.covering(folder, START.plus(ofDays(1)), until)
                            .snapshot())
                    .isEqualTo(START.plus(ofDays(1)));
        }
    }

    @Test
    void shouldStartAfterAFileThatIsGone() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            for (String id : List.of("a", "b", "c", "d")) {
                run.enter(node(id), ofSeconds(1));
                run.pass(ofDays(1).plusSeconds(1));
            }
            Files.delete(new StreamFolder(folder, StreamName.JOURNAL)
                    .archives()
                    .get(1)
                    .file());

            assertThat(JournalFiles.covering(folder, START, run.clock()).snapshot())
                    .isEqualTo(START.plus(ofDays(3)).plusSeconds(3));
        }
    }

    @Test
    void shouldBeginAnewWithTheRepeatedStateWhenItIsTurnedOnAgain() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            run.enter(node("old"), Duration.ZERO);
            run.pass(ofDays(1));
            run.restore(run.checkpoint(), null);
            run.pass(ofMinutes(1));
            assertThatThrownBy(() -> replayed(Duration.ZERO, run.clock())).hasMessageContaining("has no journal");
            assertThat(current()).isEmpty();
            assertThat(new StreamFolder(folder, StreamName.JOURNAL).archives()).isEmpty();

            run.restore(run.checkpoint(), ON);
            run.enter(node("kept").asCarried(), Duration.ZERO);
            run.pass(ofMinutes(1));

            assertThat(replayed(Duration.ZERO, run.clock())).containsExactly("kept PT24H1M carried");
            assertThat(JournalFiles.covering(folder, START, run.clock()).snapshot())
                    .isEqualTo(START.plus(ofDays(1)).plus(ofMinutes(1)));
        }
    }

    @Test
    void shouldRefuseAnEmptiedJournalUntilItHasBegunAnew() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            run.enter(node("a"), Duration.ZERO);
            run.pass(ofMinutes(1));
            FolderRun.Checkpoint checkpoint = run.checkpoint();
            Files.writeString(FolderOutput.file(folder, StreamName.JOURNAL), "");
            assertThatThrownBy(() -> replayed(Duration.ZERO, run.clock())).hasMessageContaining("is not whole");

            run.restore(checkpoint);
            run.enter(node("a").asCarried(), Duration.ZERO);
            run.pass(ofMinutes(1));

            assertThat(replayed(Duration.ZERO, run.clock())).containsExactly("a PT1M carried");
            assertThat(scope().wholeSince()).isEqualTo(START.plus(ofMinutes(1)).toEpochMilli());
        }
    }

    @Test
    void shouldRefuseEmptiedEpisodesUntilItSaysFromWhenItHasThem() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            run.put(Given.violation("web", START).build());
            run.pass(ofMinutes(2));
            FolderRun.Checkpoint checkpoint = run.checkpoint();
            assertThat(FiredEpisodes.read(folder, START)).hasSize(1);

            Files.writeString(FolderOutput.file(folder, StreamName.SLA_VIOLATIONS), "");
            assertThatThrownBy(() -> FiredEpisodes.read(folder, START)).hasMessageContaining("were deleted");

            run.restore(checkpoint);
            assertThatThrownBy(() -> FiredEpisodes.read(folder, START)).hasMessageContaining("were deleted");

            run.pass(ofMinutes(1));
            assertThat(FiredEpisodes.read(folder, START)).isEmpty();
            assertThat(scope().violationsSince())
                    .isEqualTo(START.plus(ofMinutes(2)).toEpochMilli());
        }
    }

    @Test
    void shouldSayFromWhenItHasEachMetaKeyAndTheEpisodes() throws IOException {
        try (FolderRun run = new FolderRun(
                folder, FolderSettings.DEFAULTS, new FolderOutput.Journal(Set.of("team", "dropped"), false), false)) {
            run.enter(node("a"), ofMinutes(1));
            run.pass(ofMinutes(2));
            assertThat(scope()).isEqualTo(new JournalScope(0, Map.of("team", 0L, "dropped", 0L), null));

            run.restore(run.checkpoint(), new FolderOutput.Journal(Set.of("team", "tier"), true));

            long restored = START.plus(ofMinutes(2)).toEpochMilli();
            assertThat(scope()).isEqualTo(new JournalScope(0, Map.of("team", 0L, "tier", restored), restored));
        }
    }

    @Test
    void shouldHoldOnlySoManyLinesAndSayIfThatBrokeTheirOrder() throws IOException {
        try (FolderRun run = run(FolderSettings.DEFAULTS)) {
            JournalEntry blind = JournalEntry.of(JournalEntry.Kind.BLIND);
            for (int i = 0; i <= JournalQueue.MAX_HELD; i++) {
                run.enter(blind, ofMinutes(10));
            }
            run.pass(ofSeconds(1));
            assertThat(current()).containsExactly("blind PT10M");
            assertThat(scope().wholeSince()).isZero();

            run.enter(node("late"), ofSeconds(1));
            run.pass(ofSeconds(1));

            assertThat(scope().wholeSince()).isEqualTo(START.plus(ofMinutes(10)).toEpochMilli());
        }
    }
}
