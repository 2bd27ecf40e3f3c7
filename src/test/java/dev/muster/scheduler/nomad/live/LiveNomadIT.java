package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Muster's command line beside a real Nomad, through outages of both. */
@Order(2)
class LiveNomadIT {
    @TempDir
    private Path folder;

    private NomadCluster nomad;
    private MusterProcess muster;
    private final StringBuilder logs = new StringBuilder();

    @BeforeEach
    void startNomad() {
        nomad = NomadCluster.builder().acl().clients("a").start();
    }

    @AfterEach
    void stop() {
        if (muster != null) {
            muster.close();
        }
        if (nomad != null) {
            nomad.close();
        }
    }

    private void startMuster(String settings) throws IOException {
        Map<String, String> environment = new HashMap<>(nomad.environment());
        environment.put("MUSTER_LOG", "info");
        muster = MusterProcess.start(
                environment,
                "run",
                "--nomad",
                nomad.url(),
                "--output",
                folder.resolve("out").toString(),
                "--state",
                folder.resolve("state").toString(),
                "--parallelism",
                "1",
                "--config",
                Files.writeString(folder.resolve("muster.yaml"), settings).toString());
        awaitCaughtUp();
    }

    private void stopMuster() {
        muster.interrupt();
        logs.append(muster.stdout()).append(muster.stderr());
        muster.close();
    }

    private Output output() {
        return Output.of(folder.resolve("out"));
    }

    private void awaitCaughtUp() {
        Instant now = Instant.now();
        muster.await(
                "rows that are up to date",
                () -> output().rows(SourcesRow.class).stream()
                        .anyMatch(row -> row.state() == SourceState.LIVE
                                && row.asOf() != null
                                && row.asOf().isAfter(now)));
    }

    private List<String> violations() {
        return output().records("sla-violations").stream()
                .map(row -> Stream.of("rule", "job", "state")
                        .map(row::path)
                        .map(JsonNode::asText)
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private void deploy(String job, int count) {
        nomad.submit(NomadJob.app("default", job, count)
                .failingOn(folder.resolve(job + ".fail"))
                .hcl());
        nomad.awaitDeployed(job);
    }

    @Test
    void shouldCatchUpWithWhatItMissedAndKeepSecretsOut() throws IOException {
        String settings = "rules: {availability: {for: 0s}}";
        deploy("fails", 1);
        deploy("purged", 1);
        deploy("steady", 2);
        startMuster(settings);
        assertRowsEqualTheApi();
        assertThat(violations()).isEmpty();
        stopMuster();

        Files.createFile(folder.resolve("fails.fail"));
        nomad.awaitRunning("fails", 0);
        nomad.delete("/v1/job/purged?purge=true");
        String eligibility = "/v1/node/" + nomad.nodeId("a") + "/eligibility";
        for (int i = 0; i < 220; i++) {
            nomad.put(eligibility, "{\"Eligibility\":\"" + (i % 2 == 0 ? "ineligible" : "eligible") + "\"}");
        }
        startMuster(settings);

        assertRowsEqualTheApi();
        assertThat(output().rows(RunRow.class))
                .filteredOn(run -> run.state().ended())
                .extracting(RunRow::job, RunRow::state, RunRow::reason, RunRow::exitCode)
                .containsExactlyInAnyOrder(
                        tuple("fails", TaskState.FAILED, Reason.FAILURE, 3),
                        tuple("purged", TaskState.KILLED, Reason.REQUEST, null));
        assertThat(output().rows(SourcesRow.class).get(0).gaps()).isEqualTo(1);
        stopMuster();
        assertThat(violations()).containsExactly("availability fails firing");
        assertThat(output().records("runs"))
                .filteredOn(run -> run.get("state").asText().equals("failed"))
                .hasSize(1);
        assertNoSecretIsKept();
    }

    @Test
    void shouldStayRightThroughRelistsARestoreAnOutageAndAPurgedNode() throws IOException {
        startMuster("{nomad: {relist: 1s}, rules: {source-stale: {for: 20s, clearAfter: 0s}}}");
        deploy("kept", 2);
        awaitCaughtUp();
        Map<String, List<JsonNode>> before = recordsButSources();
        IntStream.range(0, 3).forEach(relist -> awaitCaughtUp());
        assertThat(recordsButSources()).isEqualTo(before);

        String snapshot = folder.resolve("nomad.snap").toString();
        nomad.cli("operator", "snapshot", "save", snapshot);
        nomad.submit(NomadJob.app("default", "undone", 0).hcl());
        nomad.put("/v1/job/kept/scale", "{\"Count\":3,\"Target\":{\"Group\":\"app\"}}");
        nomad.awaitDeployed("kept");
        awaitCaughtUp();
        assertRowsEqualTheApi();
        nomad.cli("operator", "snapshot", "restore", snapshot);
        muster.await(
                "the rollback",
                () -> output().rows("job-stats", "job", "undone").isEmpty());
        awaitCaughtUp();
        assertRowsEqualTheApi();

        nomad.stopServer();
        muster.await("source-stale", () -> violations().contains("source-stale firing"));
        assertThat(output().rows(SourcesRow.class).get(0).problem()).contains("Nomad does not accept connections");
        Instant blind = Instant.now();
        nomad.startServer();
        muster.await("the end of source-stale", () -> violations().contains("source-stale resolved"));
        awaitCaughtUp();
        assertRowsEqualTheApi();

        nomad.put("/v1/job/kept/scale", "{\"Count\":1,\"Target\":{\"Group\":\"app\"}}");
        awaitCaughtUp();
        JsonNode then = Called.command("status", folder.resolve("out"), "--json", "--at", blind.toString(), "kept")
                .json();
        assertThat(then.at("/freshness/text").asText()).contains("Unknown at", "does not accept connections");
        assertThat(then.at("/summary/desired").asInt()).isEqualTo(2);

        String node = nomad.nodeId("a");
        nomad.killClient("a");
        nomad.put("/v1/node/" + node + "/purge", "");
        // Nomad sends no event for a purge, so it takes the next listing.
        muster.await("the purged node to go", () -> output().rows("node-status").isEmpty());
        assertThat(output().records("rejects")).isEmpty();
    }

    private Map<String, List<JsonNode>> recordsButSources() {
        return output().all().stream()
                .filter(record -> !record.get("stream").asText().equals("sources"))
                .collect(Collectors.groupingBy(record -> record.get("stream").asText()));
    }

    private void assertRowsEqualTheApi() {
        Output output = output();
        List<JsonNode> allocations = nomad.get("/v1/allocations").valueStream().toList();
        List<JsonNode> running = allocations.stream()
                .filter(each -> each.get("ClientStatus").asText().equals("running"))
                .toList();
        assertThat(output.rows(JobStatsRow.class))
                .extracting(
                        JobStatsRow::job,
                        JobStatsRow::specVersion,
                        row -> row.groups().get("app").desired(),
                        row -> row.groups().get("app").available(),
                        row -> row.active() + row.finished() + row.failed())
                .containsExactlyInAnyOrderElementsOf(nomad.get("/v1/jobs")
                        .valueStream()
                        .map(stub -> nomad.get("/v1/job/" + stub.get("ID").asText()))
                        .map(job -> tuple(
                                job.get("ID").asText(),
                                job.get("Version").asLong(),
                                job.at("/TaskGroups/0/Count").asInt(),
                                countOf(job, running),
                                countOf(job, allocations)))
                        .toList());
        assertThat(output.rows(RunRow.class))
                .filteredOn(RunRow::serving)
                .extracting(RunRow::task, RunRow::specVersion)
                .containsExactlyInAnyOrderElementsOf(running.stream()
                        .map(each -> tuple(
                                each.get("ID").asText(), each.get("JobVersion").asLong()))
                        .toList());
        assertThat(output.rows(NodeRow.class))
                .extracting(NodeRow::node, NodeRow::status, NodeRow::eligible, NodeRow::activeTasks)
                .containsExactly(tuple(nomad.nodeId("a"), NodeStatus.READY, true, running.size()));
    }

    private static int countOf(JsonNode job, List<JsonNode> allocations) {
        return (int) allocations.stream()
                .filter(each -> each.get("JobID").equals(job.get("ID")))
                .count();
    }

    /** A job's name is looked for too, which shows that the search can find text in each place. */
    private void assertNoSecretIsKept() throws IOException {
        assertThat(nomad.get("/v1/job/steady").toString()).contains(NomadJob.SECRET);
        String[] secrets = {NomadJob.SECRET, nomad.environment().get("NOMAD_TOKEN")};
        assertThat(logs).contains("checkpoint").doesNotContain(secrets);
        for (String place : List.of("out", "state")) {
            StringBuilder content = new StringBuilder();
            try (Stream<Path> files = Files.walk(folder.resolve(place))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    content.append(Files.readString(file, StandardCharsets.ISO_8859_1));
                }
            }
            assertThat(content).contains("steady").doesNotContain(secrets);
        }
    }
}
