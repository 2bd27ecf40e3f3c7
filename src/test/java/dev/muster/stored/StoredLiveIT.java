package dev.muster.stored;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resumes each release's savepoint of the {@link LiveStory}, which was taken at parallelism 2 on RocksDB. */
@EnabledOnOs(OS.LINUX)
class StoredLiveIT {
    private static final String VIOLATIONS = "sla-violations";
    private static final String AVAILABILITY = "MusterAvailability";

    /** It is new and empty, so Muster finds its cluster rebuilt. */
    private static NomadCluster nomad;

    @TempDir
    Path scratch;

    @BeforeAll
    static void startNomad() {
        nomad = NomadCluster.builder().start();
    }

    @AfterAll
    static void stopNomad() {
        if (nomad != null) {
            nomad.close();
        }
    }

    @ParameterizedTest(name = "release {0} at parallelism {1} on {2}")
    @CsvSource({"1, 3, hashmap", "1, 1, rocksdb", "2, 3, hashmap", "3, 3, hashmap"})
    void shouldGoOnWhereTheRecordedRunStopped(String release, int parallelism, String backend) throws Exception {
        Fixture fixture = Fixture.unpack(Fixture.RELEASES.resolve(release).resolve("live.zip"), scratch.resolve("run"));
        try (Alertmanager alertmanager = Alertmanager.start();
                LiveStory story = new LiveStory(fixture)) {
            JsonNode source = story.rows("sources").get(0);
            List<JsonNode> rejects = story.rows("rejects");
            List<JsonNode> firing = story.rows(VIOLATIONS).stream()
                    .filter(row -> !row.has("resolvedAt"))
                    .toList();
            assertThat(firing)
                    .extracting(StoredLiveIT::subject)
                    .containsExactlyInAnyOrder(
                            "availability recovers", "availability stays", "availability unplaced", "source-stale");
            assertThat(story.rows("parent-stats"))
                    .as("what waits for the watermark")
                    .isEmpty();
            assertThat(story.rows("node-status"))
                    .anyMatch(row -> row.path("name").asText().equals("nomad-node"));
            Instant resumed = Instant.now();

            story.start(parallelism, backend, nomad, alertmanager);
            // Their episodes are not written again, and this Alertmanager is new: only renewals can have told it.
            story.await(
                    "the renewals", () -> notified(alertmanager, "firing").containsAll(List.of("recovers", "stays")));
            story.sendTask("recovers", true);
            story.await(
                    "the resolution", () -> notified(alertmanager, "resolved").contains("recovers"));
            story.await(
                    "all but one episode to end",
                    () -> stillFiring(story, firing).equals(List.of("availability stays")));
            story.await(
                    "a live source",
                    () -> story.rows("sources").get(0).path("state").asText().equals("live"));
            story.await(
                    "the page that began while Muster was stopped, and is rechecked first",
                    () -> notified(alertmanager, "firing").contains("waiting"));
            if (Integer.parseInt(release) >= 3) {
                awaitExtraNamespace(story, alertmanager);
            }
            story.stop();

            assertThat(alertmanager.firing(AVAILABILITY))
                    .extracting(alert -> alert.at("/labels/job").asText())
                    .containsExactlyInAnyOrder("stays", "waiting");
            assertWaitsEndedOnTime(story, resumed);
            assertThat(story.rows("parent-stats"))
                    .extracting(row -> row.get("succeeded").asInt())
                    .containsExactly(1);
            assertNomadWasRemembered(story, source);
            assertThat(story.messages("rejects"))
                    .as("no message was read twice")
                    .hasSameSizeAs(rejects);
            assertEpochAndSeq(story, source);
        }
        Census.of(fixture.savepoint()).assertAllFilledIn(Census.ofAllReleases(scratch));
    }

    /** Only the stored count makes one more child the second in the overflow, and only the stored update brings the job. */
    private static void awaitExtraNamespace(LiveStory story, Alertmanager alertmanager) throws Exception {
        story.sendPendingChild(LiveStory.CHILD_ALERTS + 1);
        story.await(
                "an overflow of two",
                () -> alertmanager.firing(LiveStory.PENDING).stream()
                        .anyMatch(alert -> alert.at("/annotations/count").asInt() == 2));
        assertThat(alertmanager.firing(LiveStory.PENDING)).hasSize(LiveStory.CHILD_ALERTS + 1);
        assertThat(story.allRows("job-stats"))
                .anyMatch(row -> row.get("job").asText().equals(LiveStory.HELD));
    }

    private static void assertWaitsEndedOnTime(LiveStory story, Instant resumed) {
        for (String subject : List.of("availability waiting", "node-down n2", "coverage agent n1")) {
            assertThat(story.rows(VIOLATIONS))
                    .as(subject)
                    .filteredOn(row -> subject(row).equals(subject))
                    .singleElement()
                    .satisfies(row -> assertThat(
                                    Instant.parse(row.get("firedAt").asText()))
                            .isEqualTo(Instant.parse(row.get("since").asText()).plus(LiveStory.WAIT))
                            .isBefore(resumed.plus(LiveStory.WAIT)));
        }
    }

    /** Only the stored index shows the rebuild, and only the stored ids show what has gone with it. */
    private static void assertNomadWasRemembered(LiveStory story, JsonNode source) {
        assertThat(story.rows("sources").get(0).get("gaps").asInt())
                .isEqualTo(source.get("gaps").asInt() + 1);
        assertThat(story.rows("job-stats"))
                .extracting(row -> row.get("job").asText())
                .containsExactlyInAnyOrder("recovers", "stays", "waiting", "agent", "child");
        assertThat(story.rows("node-status"))
                .extracting(row -> row.get("node").asText())
                .containsExactly("n1", "n2");
    }

    private static void assertEpochAndSeq(LiveStory story, JsonNode source) {
        for (StreamName streamName : StreamName.results()) {
            Map<String, Long> seqs = new HashMap<>();
            for (ConsumerRecord<String, String> message : story.messages(streamName.toString())) {
                if (message.value() != null) {
                    JsonNode record = Output.json(message.value());
                    long seq = record.get("seq").asLong();
                    assertThat(record.get("epoch")).isEqualTo(source.get("epoch"));
                    assertThat(seq)
                            .as("%s", record)
                            .isGreaterThan(requireNonNullElse(seqs.put(message.key(), seq), 0L));
                }
            }
        }
    }

    /** Which of these episodes have not been resolved under their keys. */
    private static List<String> stillFiring(LiveStory story, List<JsonNode> episodes) {
        List<JsonNode> resolved = story.rows(VIOLATIONS).stream()
                .filter(row -> row.has("resolvedAt"))
                .map(row -> row.get("key"))
                .toList();
        return episodes.stream()
                .filter(row -> !resolved.contains(row.get("key")))
                .map(StoredLiveIT::subject)
                .toList();
    }

    private static List<String> notified(Alertmanager alertmanager, String status) {
        return alertmanager.notices().stream()
                .filter(notice ->
                        notice.name().equals(AVAILABILITY) && notice.status().equals(status))
                .map(notice -> notice.labels().get("job"))
                .toList();
    }

    private static String subject(JsonNode episode) {
        return Stream.of("rule", "job", "node")
                .filter(episode::has)
                .map(field -> episode.get(field).asText())
                .collect(Collectors.joining(" "));
    }
}
