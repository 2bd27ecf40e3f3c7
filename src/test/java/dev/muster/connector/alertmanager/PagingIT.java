package dev.muster.connector.alertmanager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.log.Json;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.SharedBroker;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Muster in a process of its own, between a real source and a real Alertmanager. */
@Order(2)
class PagingIT {
    /** So strict that one missing instance pages within a second: only the rules' own excuses keep the pager quiet. */
    private static final String SETTINGS = """
            alerts: {renew: 2s}
            rules:
              availability: {maxUnavailable: 0, for: 1s, clearAfter: 3s}
              crash-loop: {within: 20s, clearAfter: 3s}
              coverage: {for: 20s}
            """;

    private static final String SERVES = "exec sleep 3600";

    @SharedBroker
    private static KafkaBroker kafka;

    @TempDir
    private Path folder;

    @Test
    void shouldPageOnceForACrashLoopAndForNothingElse() throws IOException {
        try (Alertmanager alertmanager = Alertmanager.start(impatientExample());
                NomadCluster nomad = NomadCluster.builder().clients("a").start()) {
            startJobsWithAPast(nomad);
            try (MusterProcess muster = MusterProcess.start(
                    "run",
                    "--nomad",
                    nomad.url(),
                    "--alertmanager",
                    alertmanager.url(),
                    "--cluster",
                    "prod",
                    "--config",
                    settings(SETTINGS),
                    "--output",
                    folder.resolve("out").toString())) {
                muster.await(
                        "the source to be live",
                        () -> !output().rows("sources", "state", "live").isEmpty());

                changeThingsHarmlessly(nomad);

                nomad.submit(service("api", 2, "exit 1"));
                muster.await("a page", () -> !notices(alertmanager, "pager").isEmpty());
                muster.await(
                        "the crash loop",
                        () -> !alertmanager.firing("MusterCrashLoop").isEmpty());
                assertExplained(nomad);

                alertmanager.stop();
                muster.await("a warning", () -> muster.stderr().contains("takes no alerts"));
                alertmanager.startAgain();
                muster.await(
                        "the alert to be back",
                        () -> !alertmanager.firing("MusterAvailability").isEmpty());

                nomad.submit(service("api", 2, SERVES + " # fixed"));
                muster.await(
                        "the resolution",
                        () -> alertmanager.statuses("MusterAvailability").contains("resolved"));
                muster.await(
                        "the crash loop to end",
                        () -> alertmanager.firing("MusterCrashLoop").isEmpty());
                muster.await(
                        "the watchdog",
                        () -> !notices(alertmanager, "dead-mans-switch").isEmpty());

                assertThat(muster.stderr()).contains("takes alerts again");
            }

            assertThat(notices(alertmanager, "pager"))
                    .extracting(Notice::status)
                    .containsExactly("firing", "resolved");
            assertThat(notices(alertmanager, "pager"))
                    .extracting(Notice::labels)
                    .containsOnly(Map.of(
                            "alertname",
                            "MusterAvailability",
                            "severity",
                            "critical",
                            "cluster",
                            "prod",
                            "namespace",
                            "default",
                            "job",
                            "api",
                            "group",
                            "main",
                            "cause",
                            "failure"));
            assertThat(output().rows("sla-violations"))
                    .extracting(
                            row -> row.path("job").asText(),
                            row -> row.path("rule").asText())
                    .containsExactlyInAnyOrder(tuple("api", "availability"), tuple("api", "crash-loop"));
            assertThat(notices(alertmanager, "tickets"))
                    .allMatch(notice -> "api".equals(notice.labels().get("job")));
        }
    }

    /** The live output explains the page, and names an allocation that Nomad knows. */
    private void assertExplained(NomadCluster nomad) {
        JsonNode entry = Called.command("explain", folder.resolve("out"), "api", "--rule", "availability", "--json")
                .json()
                .at("/rules/0");
        assertThat(entry.get("state").asText()).isEqualTo("firing");
        assertThat(entry.at("/settings/for/from").asText()).isEqualTo("settings");
        String task = entry.get("summary").asText().replaceFirst(".*; see task (.+)\\.", "$1");
        assertThat(nomad.get("/v1/allocation/" + task).get("JobID").asText()).isEqualTo("api");
    }

    @Test
    void shouldPageForASourceThatNeverAnswers() throws IOException {
        try (Alertmanager alertmanager = Alertmanager.start();
                MusterProcess muster = MusterProcess.start(
                        "run",
                        "--nomad",
                        "http://127.0.0.1:" + Tools.freePort(),
                        "--alertmanager",
                        alertmanager.url(),
                        "--config",
                        settings("rules: {source-stale: {for: 2s}}"))) {
            muster.await("two notifications", () -> alertmanager.notices().size() >= 2);

            assertThat(alertmanager.notices())
                    .extracting(Notice::name)
                    .containsExactlyInAnyOrder("MusterSourceStale", "MusterWatchdog");
        }
    }

    @Test
    void shouldSendOfABacklogOnlyWhatStillFiresAlsoToAServerAddedLater() throws Exception {
        try (Alertmanager first = Alertmanager.start();
                Alertmanager added = Alertmanager.start()) {
            String topic = writeBacklog();
            for (Alertmanager alertmanager : List.of(first, added)) {
                try (MusterProcess muster = MusterProcess.start(
                        "run",
                        "--input",
                        kafka.url(topic),
                        "--alertmanager",
                        alertmanager.url(),
                        "--state",
                        folder.resolve("state").toString(),
                        "--output",
                        folder.resolve("out").toString())) {
                    muster.await(
                            "a page",
                            () -> !alertmanager.statuses("MusterNodeDown").isEmpty());
                    muster.interrupt();
                }

                assertThat(alertmanager.notices())
                        .filteredOn(notice -> notice.name().equals("MusterNodeDown"))
                        .extracting(notice -> notice.labels().get("node"), Notice::status)
                        .containsExactly(tuple("still-down", "firing"));
            }
            assertThat(output().records("sla-violations"))
                    .extracting(
                            row -> row.path("node").asText(),
                            row -> row.path("state").asText())
                    .contains(tuple("recovered", "resolved"));
        }
    }

    @Test
    void shouldSendAReplayOnlyWhenAsked() throws IOException {
        Path input = Files.writeString(folder.resolve("input.jsonl"), """
                {"kind": "node", "time": "2024-01-01T00:00:00Z", "node": "n1", "status": "down"}
                {"kind": "node", "time": "2024-01-01T00:05:00Z", "node": "n2"}
                """);
        try (Alertmanager alertmanager = Alertmanager.start()) {
            assertThat(replay(input, alertmanager, "{}")).contains("alerts.replay");
            assertThat(alertmanager.firing("MusterNodeDown")).isEmpty();

            replay(input, alertmanager, "alerts: {replay: true}");
            assertThat(alertmanager.firing("MusterNodeDown")).hasSize(1);
            assertThat(alertmanager.firing("MusterWatchdog")).isEmpty();
        }
    }

    /** One job has crashed often enough for a crash loop, but before Muster starts. */
    private void startJobsWithAPast(NomadCluster nomad) {
        Path crashes = folder.resolve("crashes");
        nomad.submit(
                service("scarred", 1, "echo >> %1$s; [ $(wc -l < %1$s) -gt 4 ] && %2$s".formatted(crashes, SERVES)));
        nomad.submit(service("web", 3, SERVES));
        nomad.submit(service("api", 2, SERVES));
        nomad.submit(NomadJob.of("logs", "system").hcl());
        List.of("scarred", "web", "api").forEach(nomad::awaitDeployed);
        nomad.awaitRunning("logs", 1);
    }

    private static void changeThingsHarmlessly(NomadCluster nomad) {
        nomad.cli("job", "scale", "-detach", "web", "2");
        nomad.awaitRunning("web", 2);
        nomad.awaitDeployed("web");
        nomad.submit(service("web", 2, SERVES + " # a new release"));
        nomad.awaitDeployed("web");
        nomad.delete("/v1/job/web");
        nomad.awaitRunning("web", 0);
    }

    /** Gives a topic with an hour in which two nodes die and one returns, and enough between to keep Muster busy. */
    private static String writeBacklog() throws Exception {
        String topic = KafkaBroker.unique("backlog");
        kafka.createTopic(topic, 1);
        long start = System.currentTimeMillis() - 3_600_000;
        List<String> updates =
                new ArrayList<>(List.of(node("recovered", "down", start), node("still-down", "down", start)));
        IntStream.range(0, 3000)
                .forEach(second -> updates.add(node("other-" + second % 10, "ready", start + 1000L * second)));
        updates.add(node("recovered", "ready", start + 3_000_000));
        try (KafkaProducer<String, String> producer = kafka.producer()) {
            List<Future<RecordMetadata>> sends = updates.stream()
                    .map(update -> producer.send(new ProducerRecord<>(topic, update)))
                    .toList();
            for (Future<RecordMetadata> send : sends) {
                send.get();
            }
        }
        return topic;
    }

    private static String node(String id, String status, long time) {
        return Json.write(Map.of("kind", "node", "node", id, "status", status, "time", time));
    }

    private String replay(Path input, Alertmanager alertmanager, String settings) throws IOException {
        try (MusterProcess muster = MusterProcess.start(
                "run",
                "--input",
                input.toString(),
                "--alertmanager",
                alertmanager.url(),
                "--config",
                settings(settings))) {
            assertThat(muster.awaitExit()).as(muster.toString()).isZero();
            assertThat(muster.stdout()).contains("node-down");
            return muster.stderr();
        }
    }

    private String settings(String yaml) throws IOException {
        return Files.writeString(folder.resolve("muster.yaml"), yaml).toString();
    }

    private Output output() {
        return Output.of(folder.resolve("out"));
    }

    private static List<Notice> notices(Alertmanager alertmanager, String receiver) {
        return alertmanager.notices().stream()
                .filter(notice -> notice.receiver().equals(receiver))
                .toList();
    }

    private static String impatientExample() throws IOException {
        return Files.readString(Path.of("conf/alertmanager.yaml"))
                .replace("cluster = default", "cluster = prod")
                .replace("group_wait: 30s", "group_wait: 0s")
                .replace("group_interval: 5m", "group_interval: 1s");
    }

    private static String service(String name, int count, String script) {
        return NomadJob.service(name, count)
                .healthyAfter("3s")
                .restarts(500, "1s")
                .running(script)
                .hcl();
    }
}
