package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.log.row.ViolationRow;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Output;
import dev.muster.testing.SharedBroker;
import dev.muster.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A live run as a service: reloaded, killed and resumed, on a real Kafka and Alertmanager. */
@Order(3)
class ServiceIT {
    private static final String NODE_DOWN = "MusterNodeDown";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @SharedBroker
    private static KafkaBroker broker;

    @TempDir
    Path folder;

    private final String topic = KafkaBroker.unique("updates");
    private final String address = "127.0.0.1:" + Tools.freePort();

    private MusterProcess start(String output, String... more) {
        List<String> args = new ArrayList<>(List.of("run", "--config=muster.yaml", "--state=state", "--serve"));
        args.addAll(List.of("--listen=" + address, "--input=" + broker.url(topic), "--output=" + output));
        args.add("-Dexecution.checkpointing.interval=500ms");
        args.addAll(List.of(more));
        return MusterProcess.startIn(folder, args);
    }

    private void configure(String... lines) throws IOException {
        Files.write(folder.resolve("muster.yaml"), List.of(lines));
    }

    private void report(String node, String status) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer()) {
            String update = "{\"kind\":\"node\",\"node\":\"%s\",\"status\":\"%s\"}".formatted(node, status);
            producer.send(new ProducerRecord<>(topic, node, update)).get();
        }
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create("http://" + address + path)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private void awaitNode(MusterProcess muster, String node) {
        muster.await("the server", () -> muster.stderr().contains("Serving"));
        muster.await("the metrics of " + node, () -> get("/metrics").body().contains("node=\"" + node + "\""));
    }

    /** Sends SIGHUP, and waits until Muster says this. */
    private void reload(MusterProcess muster, String answer, String... settings) throws IOException {
        int before = muster.stderr().length();
        configure(settings);
        muster.signal("HUP");
        muster.await(answer, () -> muster.stderr().indexOf(answer, before) >= 0);
    }

    /** The checkpoints that are complete, the newest first. */
    private List<Path> checkpoints() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("state/checkpoints"))) {
            return files.filter(file -> file.endsWith("_metadata"))
                    .map(Path::getParent)
                    .sorted(Comparator.comparing((Path each) ->
                                    Long.valueOf(each.getFileName().toString().replace("chk-", "")))
                            .reversed())
                    .toList();
        }
    }

    private boolean hasSpare() {
        File[] spares = folder.resolve("state/spare").toFile().listFiles();
        return spares != null && Stream.of(spares).anyMatch(spare -> new File(spare, "_metadata").exists());
    }

    @Test
    void shouldReloadAndFallBackWithoutLosingAWaitOrPagingTwice() throws Exception {
        String waiting = "rules: {node-down: {for: 1h}}";
        String atOnce = "overrides: [{match: {node: first}, rules: {node-down: {for: 0s}}}]";
        String kept = "the old ones run on: ";
        broker.createTopic(topic, 1);
        report("first", "down");
        report("second", "down");
        try (Alertmanager alertmanager = Alertmanager.start()) {
            String[] options = {"--alertmanager=" + alertmanager.url(), "-Dexecution.checkpointing.mode=AT_LEAST_ONCE"};
            configure(waiting, atOnce);
            Instant reloaded;
            try (MusterProcess muster = start("out", options)) {
                awaitNode(muster, "second");
                muster.await(
                        "the first page",
                        () -> !alertmanager.statuses(NODE_DOWN).isEmpty());
                assertThat(muster.stderr()).contains("WARN", "execution.checkpointing.mode is overridden");
                assertThat(get("/healthz").statusCode()).isEqualTo(200);
                reloaded = Instant.now();

                reload(muster, kept + "muster.yaml:1: rules.nodedown is not a setting", "rules: {nodedown: {}}");
                reload(muster, kept + "a reload cannot change cluster", "cluster: other");
                reload(muster, kept + "alerts.tokenFile names no file", "alerts: {tokenFile: missing}");
                assertThat(muster.stderr()).doesNotContain("Resuming");
                // Only the start of a job shows that this is wrong.
                reload(muster, kept, waiting, atOnce, "flink: {state.backend.type: nonesuch}");
                assertThat(alertmanager.statuses(NODE_DOWN)).containsExactly("firing");

                reload(muster, "The new settings are running", "rules: {node-down: {for: 1s}}");
                muster.await(
                        "the second page",
                        () -> alertmanager.statuses(NODE_DOWN).size() > 1);
                muster.await("a spare", this::hasSpare);
                report("later", "ready");
                awaitNode(muster, "later");
                Instant paged = Instant.now();
                muster.await("two more checkpoints", () -> checkpointsSince(paged) >= 2);
                muster.kill();
            }

            List<Path> checkpoints = checkpoints();
            ResumeIT.cutInHalf(checkpoints.get(0).resolve("_metadata"));
            try (MusterProcess muster = start("out", options)) {
                report("third", "down");
                muster.await(
                        "the third page", () -> alertmanager.statuses(NODE_DOWN).size() > 2);
                assertThat(muster.terminate()).isZero();
                assertThat(muster.stderr())
                        .contains(checkpoints.get(0) + " cannot be restored", "Falling back to " + checkpoints.get(1))
                        .contains("Violations: 3 firing, 0 resolved.");
            }

            assertThat(alertmanager.notices())
                    .filteredOn(notice -> notice.name().equals(NODE_DOWN))
                    .extracting(Notice::status, notice -> notice.labels().get("node"))
                    .containsExactly(tuple("firing", "first"), tuple("firing", "second"), tuple("firing", "third"));
            assertThat(Output.of(folder.resolve("out")).rows(ViolationRow.class))
                    .filteredOn(episode -> "second".equals(episode.node()))
                    .singleElement()
                    .satisfies(episode -> assertThat(episode.since()).isBefore(reloaded));
        }
    }

    private long checkpointsSince(Instant time) throws IOException {
        try {
            return checkpoints().stream()
                    .filter(each -> each.resolve("_metadata").toFile().lastModified() > time.toEpochMilli())
                    .count();
        } catch (UncheckedIOException deletedMeanwhile) {
            return 0;
        }
    }

    @Test
    void shouldPutExactlyOnceOutputRightAfterAPowerCutHasDamagedEveryCheckpoint() throws Exception {
        broker.createTopic(topic, 1);
        report("early", "ready");
        configure("delivery: exactly-once");
        try (MusterProcess muster = start(broker.url(topic))) {
            muster.await("a spare", this::hasSpare);
            report("forgotten", "ready");
            report("late", "ready");
            awaitNode(muster, "late");
            muster.kill();
        }
        for (Path checkpoint : checkpoints()) {
            Files.write(checkpoint.resolve("_metadata"), new byte[0]);
        }
        // So the committed output has a row that the resumed job never learns of.
        try (Admin admin = broker.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
        }

        try (MusterProcess muster = start(broker.url(topic))) {
            report("next", "ready");
            awaitNode(muster, "next");
            // The metrics hold no node while the data is in doubt.
            muster.await("the leftover to go", () -> {
                String metrics = get("/metrics").body();
                return metrics.contains("muster_nodes{cluster=\"default\",state=\"ready\"} 3")
                        && !metrics.contains("forgotten");
            });

            assertThat(muster.stderr())
                    .contains("Falling back to ", "state/spare/")
                    .doesNotContain("restarts");
        }
    }

    @Test
    void shouldSayThatItIsStartingAndStartOverAfterAKillBeforeItsFirstCheckpoint() throws Exception {
        // A Nomad that takes the connection, and is slow to answer.
        try (ServerSocket nomad = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            List<String> args = List.of(
                    "run",
                    "--nomad=http://127.0.0.1:" + nomad.getLocalPort(),
                    "--output=out",
                    "--state=state",
                    "--serve",
                    "--listen=" + address,
                    "-Dexecution.checkpointing.interval=1h",
                    "-Dexecution.checkpointing.min-pause=1h");
            Path out = folder.resolve("out");
            try (MusterProcess muster = MusterProcess.startIn(folder, args)) {
                muster.await(
                        "a sources row", () -> !Output.of(out).rows("sources").isEmpty());
                assertThat(Called.call(new StatusCommand(), out).out()).contains("Starting: ");
                assertThat(get("/healthz").statusCode()).isEqualTo(503);
            }

            try (MusterProcess muster = MusterProcess.startIn(folder, args)) {
                muster.await("the job to run", () -> muster.stderr().contains("Source: "));
                assertThat(muster.stderr()).contains("starting without state");
                assertThat(muster.terminate()).as("%s", muster).isZero();
            }
        }
    }
}
