package dev.muster.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.config.Settings;
import dev.muster.local.ClusterNameCheck;
import dev.muster.log.row.DecisionRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resumes each release's savepoint of the {@link ReplayStory}, which was taken at parallelism 2 on the heap. */
@EnabledOnOs(OS.LINUX)
@ParameterizedClass(name = "release {0} at parallelism {1} on {2}")
@CsvSource({"1, 3, hashmap", "1, 1, rocksdb", "2, 3, rocksdb", "3, 3, rocksdb"})
class StoredReplayIT {

    /** By input. Several tests, and all resumes of one release, compare with the same replay. */
    private static final Map<List<String>, Output> UNDISTURBED = new HashMap<>();

    @TempDir
    static Path scratch;

    private static Fixture fixture;
    private static List<String> linesBefore;
    private static Output before;
    private static Output after;

    @Parameter(0)
    String release;

    @Parameter(1)
    int parallelism;

    @Parameter(2)
    String backend;

    @BeforeParameterizedClassInvocation
    static void resume(String release, int parallelism, String backend) throws IOException {
        fixture = Fixture.unpack(
                Fixture.RELEASES.resolve(release).resolve("replay.zip"), Files.createTempDirectory(scratch, release));
        before = Output.of(fixture.file("out"));
        linesBefore = Files.readAllLines(fixture.file(ReplayStory.INPUT));
        Files.write(
                fixture.file(ReplayStory.INPUT),
                Files.readAllBytes(fixture.file(ReplayStory.REST)),
                StandardOpenOption.APPEND);
        // As if a run had written this after the savepoint, and crashed.
        ObjectNode leftover = before.rows("job-stats").get(0).deepCopy();
        Files.writeString(
                FolderOutput.file(fixture.file("out"), StreamName.JOB_STATS),
                leftover.put("key", "leftover").put("job", "leftover") + "\n",
                StandardOpenOption.APPEND);

        // The input goes on with the samples, which are years older than the story.
        assertThat(ReplayStory.run(fixture, parallelism, backend))
                .startsWith("Resuming from")
                .containsOnlyOnce("far before 2030-01-01T00:30:00Z");
        after = Output.of(fixture.file("out"));
    }

    @Test
    void shouldRefuseAnotherClusterThanTheOneInTheFolder() throws IOException {
        Fixture stored = Fixture.unpack(
                Fixture.RELEASES.resolve(release).resolve("replay.zip"), Files.createTempDirectory(scratch, release));
        Settings other = Settings.read(
                null, Map.of("cluster", "other", "output", stored.file("out").toString()));
        Configuration flink = new Configuration()
                .set(StateRecoveryOptions.SAVEPOINT_PATH, stored.savepoint().toString());

        assertThatThrownBy(() -> ClusterNameCheck.check(other, flink, null))
                .hasMessageContaining("that of cluster \"default\"");
    }

    @Test
    void shouldFindEveryStateFilledInSomeStoredSavepoint() throws Exception {
        Census.of(fixture.savepoint()).assertAllFilledIn(Census.ofAllReleases(scratch));
    }

    @ParameterizedTest
    @CsvSource({
        "availability, waiting,   , 29:40, 30:40",
        "node-down,           , n5, 29:40, 30:40",
        "coverage,       agent, n3, 29:40, 31:40",
        "pending,        train,   , 25:00, 35:00",
        "crash-loop,     flaky,   , 31:00, 31:00"
    })
    void shouldFireWhatWasBuildingUp(String rule, String job, String node, String since, String firedAt) {
        assertThat(episodes(before, rule, job, node)).isEmpty();
        assertThat(episodes(after, rule, job, node))
                .extracting(row -> time(row, "since"), row -> time(row, "firedAt"))
                .containsExactly(tuple(at(since), at(firedAt)));
    }

    @ParameterizedTest
    @CsvSource({
        "availability,     clearing,   , 29:50",
        "availability,       firing,   , 32:00",
        "node-down,                , n4, 32:00",
        "device-unhealthy,         , n3, 32:00",
        "coverage,            agent, n1, 32:00",
        "batch-failed,      nightly,   , 32:00"
    })
    void shouldResolveEpisodesUnderTheirOldKeys(String rule, String job, String node, String until) {
        JsonNode firing = episodes(before, rule, job, node).get(0);

        assertThat(firing.path("state").asText()).isEqualTo("firing");
        assertThat(episodes(after, rule, job, node))
                .extracting(
                        row -> row.get("key"),
                        row -> row.get("severity"),
                        row -> row.get("summary"),
                        row -> time(row, "until"))
                .containsExactly(tuple(firing.get("key"), firing.get("severity"), firing.get("summary"), at(until)));
    }

    @ParameterizedTest
    @CsvSource({"availability, past,", "node-down, , n2", "coverage, agent, n4", "batch-failed, weekly,"})
    void shouldExpireEpisodesThatWereResolved(String rule, String job, String node) {
        assertThat(episodes(before, rule, job, node))
                .extracting(row -> time(row, "until"))
                .containsExactly(at("8:00"));
        assertThat(episodes(after, rule, job, node)).isEmpty();
    }

    @Test
    void shouldHoldAReservationToItsEndAndRememberItsRequest() {
        assertThat(after.rows(DecisionRow.class))
                .extracting(DecisionRow::request, DecisionRow::allowed, DecisionRow::denied)
                .containsExactly(
                        tuple("first", List.of(0), List.of()),
                        tuple("second", List.of(), List.of(1)),
                        tuple("third", List.of(1), List.of()));
    }

    @Test
    void shouldGoOnWithTotalsThatIncludeADeletedChild() {
        assertThat(after.rows("parent-stats", "parent", "nightly"))
                .extracting(
                        row -> row.get("succeeded").asInt(),
                        row -> row.get("failed").asInt())
                .containsExactly(tuple(2, 1));
    }

    @Test
    void shouldNotUndoADeletionByAnOlderUpdate() {
        assertThat(after.rows("job-stats", "job", "gone")).isEmpty();
    }

    @Test
    void shouldKnowWhichNodesWereDraining() {
        assertThat(migrated(before)).isEmpty();
        assertThat(migrated(after)).isNotEmpty();
    }

    @Test
    void shouldGoOnWhereTheInputAndTheOutputStood() {
        assertThat(after.records("rejects")).hasSize(1).isEqualTo(before.records("rejects"));
        assertThat(after.rows("job-stats", "job", "leftover")).isEmpty();
        assertThat(after.all()).containsAll(before.all());
    }

    @Test
    void shouldKeepTheEpochAndRaiseEachKeysSeq() {
        assertThat(after.all())
                .extracting(row -> row.get("epoch"))
                .containsOnly(before.all().get(0).get("epoch"));
        after.all().stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("stream").asText() + " " + row.get("key").asText(),
                        Collectors.mapping(row -> row.get("seq").asLong(), Collectors.toList())))
                .forEach((key, seqs) -> assertThat(seqs).as(key).isSorted().doesNotHaveDuplicates());
    }

    /** This is what holds the formats' notes to account. */
    @Test
    void shouldEndAsAnUndisturbedRunDoes() throws IOException {
        Output whole = undisturbed(Files.readAllLines(fixture.file(ReplayStory.INPUT)));

        assertThat(nodeSpecs(after)).isNotEmpty().isSubsetOf(nodeSpecs(whole));
        for (StreamName streamName : EnumSet.complementOf(EnumSet.of(
                StreamName.REJECTS,
                StreamName.NODE_SPECS,
                StreamName.SLA_STATS,
                StreamName.MAINTENANCE,
                StreamName.JOURNAL))) {
            if (streamName == StreamName.RULE_SETTINGS && isFirstRelease()) {
                // It resumes with its stored settings file, which has no override.
                assertThat(after.rows("rule-settings", "layer", "settings"))
                        .singleElement()
                        .matches(row -> row.get("overrides").asInt() == 0);
                continue;
            }
            List<JsonNode> resumed = withoutNewFields(after.bodies(streamName.toString()));
            List<JsonNode> undisturbed = withoutNewFields(whole.bodies(streamName.toString()));
            assertThat(undisturbed)
                    .isNotEmpty()
                    .filteredOn(row -> !resumed.contains(row))
                    .as("missing")
                    .isEmpty();
            assertThat(resumed)
                    .filteredOn(row -> !undisturbed.contains(row))
                    .as("too many")
                    .isEmpty();
        }
    }

    /** The first release measured nothing, so its figures start at the savepoint, for quiet services too. */
    @Test
    void shouldMeasureEveryServiceWithoutLosingASecond() throws IOException {
        Output whole = undisturbed(Files.readAllLines(fixture.file(ReplayStory.INPUT)));

        Map<String, Double> since = measuredSeconds(whole);
        if (isFirstRelease()) {
            measuredSeconds(undisturbed(linesBefore))
                    .forEach((row, seconds) -> since.merge(row, -seconds, Double::sum));
        } else if (release.equals("2")) {
            // Release 0.2.0 did not measure the half hour in which this required service was stopped.
            since.merge("default/story/vital/default/2030-01-01", -1800.0, Double::sum);
        }
        since.values().removeIf(seconds -> seconds == 0);
        assertThat(measuredSeconds(after)).isNotEmpty().isEqualTo(since);
    }

    /** The stories of the first two releases have no window. The third's lasts from a minute before the savepoint to one after. */
    @Test
    void shouldKeepAMaintenanceWindowToItsEnd() {
        assertThat(after.rows("sla-stats", "job", "firing"))
                .extracting(row -> row.path("maintenanceSeconds").asInt())
                .containsExactly(isBeforeThirdRelease() ? 0 : 120);
    }

    private boolean isBeforeThirdRelease() {
        return Integer.parseInt(release) < 3;
    }

    private boolean isFirstRelease() {
        return release.equals("1");
    }

    private static Output undisturbed(List<String> lines) {
        return UNDISTURBED.computeIfAbsent(
                lines, unused -> Replay.run(ReplayStory.believed(lines), ReplayStory.SETTINGS));
    }

    /** In whole seconds, since a restored job begins a millisecond before its clock. */
    private static Map<String, Double> measuredSeconds(Output output) {
        Map<String, Double> seconds = new TreeMap<>();
        output.rows("sla-stats")
                .forEach(row -> seconds.put(
                        row.get("key").asText(),
                        Math.floor(row.get("measuredSeconds").asDouble())));
        return seconds;
    }

    /** Releases before the third did not count a node's cores or addresses, so it has them only once it is reported again. */
    private static List<JsonNode> nodeSpecs(Output output) {
        List<JsonNode> copies = output.bodies("node-specs").stream()
                .<JsonNode>map(JsonNode::deepCopy)
                .toList();
        for (JsonNode row : copies) {
            row.withObject("/capacity").remove("cores");
            List<JsonNode> networks = row.at("/capabilities/host-network")
                    .valueStream()
                    .distinct()
                    .toList();
            row.withObject("/capabilities").putArray("host-network").addAll(networks);
        }
        return copies;
    }

    /** What the stored release did not read, a job, node or task has only once it is reported again. */
    private List<JsonNode> withoutNewFields(List<JsonNode> rows) {
        if (!isBeforeThirdRelease()) {
            return rows;
        }
        List<JsonNode> copies = rows.stream().<JsonNode>map(JsonNode::deepCopy).toList();
        for (JsonNode row : copies) {
            if (row.has("firedAt") && !time(row, "firedAt").isAfter(at("30:00"))) {
                // An episode that fired before the upgrade keeps its labels and its words.
                ((ObjectNode) row).remove(List.of("severity", "cause", "summary", "downSince"));
            }
            if (!isFirstRelease()) {
                continue;
            }
            ((ObjectNode) row).remove(List.of("needs", "allocated", "message", "parent"));
            if (row.get("key").asText().equals("default/degraded/story/waiting/default")) {
                // It had no such rule, so the wait begins at the savepoint.
                ((ObjectNode) row).remove(List.of("since", "downSince", "summary"));
            }
            if (row.get("key").asText().equals("default/default/web")) {
                // Nor did it store how a deployment of Nomad had ended.
                ((ObjectNode) row).remove("updateStatus");
            }
            row.path("groups").forEach(group -> ((ObjectNode) group).remove("migrateMaxParallel"));
        }
        return copies;
    }

    /** The runs of Nomad's service that a drain has ended. */
    private static List<JsonNode> migrated(Output output) {
        return output.rows("runs", "job", "web").stream()
                .filter(run -> run.path("reason").asText().equals("maintenance"))
                .toList();
    }

    private static List<JsonNode> episodes(Output output, String rule, @Nullable String job, @Nullable String node) {
        return output.rows("sla-violations", "rule", rule).stream()
                .filter(row -> row.path("namespace").asText("story").equals("story"))
                .filter(row -> Objects.equals(job, row.path("job").textValue())
                        && Objects.equals(node, row.path("node").textValue()))
                .toList();
    }

    private static @Nullable Instant time(JsonNode row, String field) {
        return row.has(field) ? Instant.parse(row.get(field).asText()) : null;
    }

    private static Instant at(String minutesAndSeconds) {
        return ReplayStory.START.plus(Duration.parse("PT" + minutesAndSeconds.replace(':', 'M') + "S"));
    }
}
