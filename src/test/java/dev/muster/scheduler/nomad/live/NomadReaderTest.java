package dev.muster.scheduler.nomad.live;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.frame;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.node;
import static dev.muster.scheduler.nomad.Events.recorded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.scheduler.nomad.Allocation;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.TaskState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class NomadReaderTest {
    private static final String CHILD = "nightly/periodic-1 +ü";

    private StubNomad nomad;

    @BeforeEach
    void start() throws IOException {
        nomad = new StubNomad();
        nomad.nodes.putAll(Map.of("n1", node(5, "n1"), "n2", node(6, "n2")));
        nomad.jobs.putAll(Map.of("web", job(10, 0, 2), CHILD, job(10, 0, 1).put("ID", CHILD)));
        nomad.allocations.putAll(Map.of("a", allocation(12, "a"), "b", allocation(12, "b")));
    }

    @AfterEach
    void stop() {
        nomad.close();
    }

    private Watcher watch(Map<String, String> settings) {
        Map<String, String> options = new HashMap<>(settings);
        options.put("nomad.url", nomad.url());
        Watcher watcher = new Watcher(options, Map.of(), NomadSplit.START);
        watcher.awaitCaughtUp();
        return watcher;
    }

    @Test
    void shouldReadEveryPageAndEachUnchangedObjectOnlyOnce() {
        try (Watcher watcher = watch(Map.of("nomad.relist", "1ms"))) {
            watcher.await("a second listing", () -> watcher.news().size() >= 4);

            assertThat(watcher.news().subList(0, 2))
                    .extracting(
                            news -> news.id().job(),
                            news -> news.job() != null,
                            news -> news.allocations().size())
                    .containsExactly(tuple(CHILD, true, 0), tuple("web", true, 2));
            assertThat(nomad.count("/v1/job/")).isEqualTo(2);
            assertThat(nomad.count("/v1/node/")).isEqualTo(2);
        }
    }

    @Test
    void shouldReplaceAStreamThatIsSilentWhileNomadMovesOn() {
        try (Watcher watcher = watch(Map.of())) {
            nomad.allocations.put("a", allocation(30, "a").put("ClientStatus", "failed"));
            nomad.index = 30;

            watcher.awaitCaughtUp();

            assertThat(nomad.count("/v1/event/stream")).isGreaterThan(1);
            assertThat(watcher.news())
                    .flatExtracting(JobChanges::allocations)
                    .extracting(Allocation::state)
                    .contains(TaskState.FAILED);
        }
    }

    @Test
    void shouldResumeAtTheLastIndexAfterAnErrorInPlainText() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            nomad.index = 25;
            nomad.send(frame(25, allocation(25, "a")) + "\nsubscription closed by server, client should resubscribe");
            nomad.endStream();

            watcher.await("a new stream", () -> nomad.count("index=25") > 0);
            watcher.awaitCaughtUp();

            assertThat(watcher.all(Update::reject)).isEmpty();
            assertThat(watcher.sourceStatus().gaps()).isZero();
        }
    }

    @Test
    void shouldRejectAFrameThatCannotBeReadAndListAgain() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            nomad.send("{\"Index\":25,\"Events\":[{\"s3cret\n");

            watcher.await("a second listing", () -> watcher.news().size() >= 4);
            watcher.awaitCaughtUp();

            assertThat(watcher.all(Update::reject))
                    .singleElement()
                    .asString()
                    .contains("cut off before its JSON ends")
                    .doesNotContain("s3cret");
            assertThat(watcher.sourceStatus().gaps()).isEqualTo(1);
        }
    }

    @Test
    void shouldDeleteNothingAndHoldTimeUntilAListIsComplete() throws IOException {
        NomadSplit stopped;
        try (Watcher watcher = watch(Map.of())) {
            stopped = watcher.checkpoint();
        }
        nomad.nodes.remove("n2");
        nomad.jobs.remove(CHILD);
        nomad.answers.put("resources=true&next_token", 503);

        try (Watcher watcher = new Watcher(Map.of("nomad.url", nomad.url()), Map.of(), stopped)) {
            assertThat(watcher.awaitProblem()).isEqualTo("Nomad answers with status 503");
            assertThat(watcher.all(Update::node)).isEmpty();
            assertThat(watcher.news()).isEmpty();
            assertThat(watcher.watermark()).isLessThanOrEqualTo(stopped.clock());

            nomad.answers.clear();
            watcher.awaitCaughtUp();

            assertThat(watcher.removedNodes()).containsExactly("n2");
            assertThat(watcher.removedJobs()).containsExactly("default/" + CHILD);
        }
    }

    @Test
    void shouldNotDropTheTasksOfAJobWhoseListHasAnUnreadableOne() {
        nomad.allocations.get("a").put("ClientStatus", "paused");

        try (Watcher watcher = watch(Map.of())) {
            assertThat(watcher.news().get(1))
                    .extracting(
                            JobChanges::completeTo, news -> news.allocations().size())
                    .containsExactly(null, 1);
            assertThat(watcher.all(Update::reject))
                    .singleElement()
                    .asString()
                    .contains("/v1/allocations[0].ClientStatus");
        }
    }

    @ParameterizedTest
    @CsvSource({"1.7.7, STALE", "1.9.5+ent, STALE", "1.9.6, LIVE", "1.10.0, LIVE"})
    void shouldWantAWildcardPolicyWhereTheStreamAcceptsLess(String version, SourceState state) {
        nomad.nodes.values().forEach(node -> node.putObject("Attributes").put("nomad.version", version));
        nomad.readsUnknownNamespaces = false;

        try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
            watcher.await(
                    "a verdict",
                    () -> watcher.sourceStatuses().stream()
                            .anyMatch(sourceStatus -> sourceStatus.state() != SourceState.CATCHING_UP));

            assertThat(watcher.sourceStatus().state()).isEqualTo(state);
        }
    }

    @Test
    void shouldOutrankWhatItSaidOfAClusterThatWasRebuilt() {
        try (Watcher watcher = watch(Map.of())) {
            nomad.jobs.remove(CHILD);
            nomad.index = 15;

            watcher.awaitCaughtUp();

            assertThat(watcher.removedJobs()).containsExactly("default/" + CHILD);
            assertThat(watcher.news()).extracting(JobChanges::version).containsExactly(20L, 20L, 36L, 36L);
        }
    }

    @Test
    void shouldPollOnlyNodesWithDevicesAndReportAFailedPollAsEmpty() {
        nomad.nodes.put("n2", json(recorded("node.json")).put("ID", "n2"));
        nomad.answers.put("/v1/client/stats", recorded("client-stats-null-stats.json"));

        try (Watcher watcher = watch(Map.of("nomad.deviceStatsInterval", "100ms"))) {
            watcher.await(
                    "a sample",
                    () -> watcher.all(Update::devices).stream()
                            .anyMatch(sample -> sample.readings().size() == 3));
            nomad.answers.put("/v1/client/stats", 500);
            watcher.await(
                    "an empty sample",
                    () -> watcher.all(Update::devices).stream()
                            .anyMatch(sample -> sample.readings().isEmpty()));

            assertThat(watcher.all(Update::devices))
                    .extracting(DeviceSample::node)
                    .containsOnly("n2");
            assertThat(nomad.count("node_id=n1")).isZero();
        }
    }

    @Test
    void shouldAskForGzipOnEveryCallButTheStream() {
        try (Watcher watcher = watch(Map.of())) {
            assertThat(watcher.news()).isNotEmpty();
            assertThat(nomad.uncompressed).isNotEmpty().allMatch(request -> request.startsWith("/v1/event/stream"));
        }
    }

    @Test
    void shouldSendTheRegionAndTheCredentialsOfNomadsVariables() {
        Map<String, String> environment =
                Map.of("NOMAD_TOKEN", "t0ken\n", "NOMAD_HTTP_AUTH", "me:pw", "NOMAD_REGION", "eu");

        try (Watcher watcher = Watcher.of(nomad.url(), environment)) {
            watcher.awaitCaughtUp();

            assertThat(nomad.requests).allMatch(request -> request.endsWith("region=eu"));
            assertThat(nomad.headers.getFirst("X-Nomad-Token")).isEqualTo("t0ken");
            assertThat(nomad.headers.getFirst("Authorization")).isEqualTo("Basic bWU6cHc=");
        }
    }

    @Test
    void shouldWarnOfAnExpiringTokenUntilItsFileHasAnother(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "old");
        nomad.expiringToken = "old";

        try (Watcher watcher = watch(Map.of("nomad.tokenFile", file.toString()))) {
            assertThat(watcher.awaitRisk()).startsWith("the Nomad token expires at");

            Files.writeString(file, "new");
            watcher.await("the end of the risk", () -> watcher.sourceStatus().risk() == null);
        }
    }

    @Test
    void shouldPreferTheRegionOfTheSettings() {
        Map<String, String> options = Map.of("nomad.url", nomad.url(), "nomad.region", "us");

        try (Watcher watcher = new Watcher(options, Map.of("NOMAD_REGION", "eu"), NomadSplit.START)) {
            watcher.awaitCaughtUp();

            assertThat(nomad.requests).allMatch(request -> request.endsWith("region=us"));
            assertThat(watcher.sourceStatus().source()).isEqualTo(nomad.url());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NOMAD_TOKEN, s3cret s3cret, the token must be one word of printable ASCII",
        "NOMAD_CACERT, s3cret, the CA file does not exist where the source runs",
        "NOMAD_CACERT, pom.xml, the CA file holds no PEM certificate",
        "NOMAD_CAPATH, s3cret, the folder in NOMAD_CAPATH cannot be read",
        "NOMAD_CLIENT_KEY, s3cret, NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY must be set together"
    })
    void shouldNameABadVariableWithoutItsValue(String variable, String value, String problem) {
        try (Watcher watcher = Watcher.of(nomad.url().replace("http", "https"), Map.of(variable, value))) {
            assertThat(watcher.awaitProblem()).isEqualTo(problem);
        }
    }
}
