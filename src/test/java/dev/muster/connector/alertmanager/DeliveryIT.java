package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.Episodes.alert;
import static dev.muster.connector.alertmanager.Episodes.firing;
import static dev.muster.connector.alertmanager.Episodes.group;
import static dev.muster.connector.alertmanager.Episodes.resolved;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.AlertSettings;
import dev.muster.config.AlertSettingsBuilder;
import dev.muster.config.Durations;
import dev.muster.log.Json;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.Child;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Delivery to a real Alertmanager, without a job. */
class DeliveryIT {
    private static final String ALERT = "MusterAvailability";
    private static final Path EXAMPLE = Path.of("conf/alertmanager.yaml");

    @Test
    void shouldKeepAnyNameAsText() {
        String job = "<b>\"a\"\n{{ .x }}\u001b[0m ü 🚀";
        try (Alertmanager server = Alertmanager.start();
                Delivering delivering = new Delivering(Episodes.settings(server.url()))) {
            delivering.post(firing(job, 0)).start();

            eventually(() -> !server.notices().isEmpty());
            assertThat(server.notices().get(0).labels()).containsEntry("job", job);
        }
    }

    @Test
    void shouldDeliverAResolutionOnceAHangingServerAnswersAgain() {
        Violation episode = firing("web", System.currentTimeMillis() - 60_000);
        try (Alertmanager server = Alertmanager.start();
                Delivering delivering = new Delivering(Episodes.settings(server.url()), Duration.ofSeconds(2), 10)) {
            delivering.post(episode).start();
            eventually(() -> server.statuses(ALERT).contains("firing") && delivering.count("alertsSent") == 1);

            server.signal("STOP");
            delivering.post(resolved(episode)).awaitCount("failedDeliveries", delivering.count("failedDeliveries") + 1);
            server.signal("CONT");

            delivering.awaitCount("alertsSent", 2);
            eventually(() -> server.statuses(ALERT).equals(List.of("firing", "resolved")));
            assertThat(delivering.warnings()).anyMatch(line -> line.contains("does not answer within 2s"));
        }
    }

    @Test
    void shouldServeEachServerWhateverTheOthersDo() throws InterruptedException {
        try (Alertmanager hanging = Alertmanager.start();
                Alertmanager down = Alertmanager.start();
                Alertmanager healthy = Alertmanager.start()) {
            hanging.signal("STOP");
            down.stop();
            AlertQueue alertQueue = AlertSenders.start(
                    Episodes.settings(hanging.url(), down.url(), healthy.url()), new UnregisteredMetricsGroup());
            try {
                IntStream.range(0, 600).forEach(i -> alertQueue.post(alert(firing("job-" + i, 0)), Long.MAX_VALUE));
                eventually(() -> healthy.firing(ALERT).size() == 600);

                down.startAgain();
                eventually(() -> down.firing(ALERT).size() == 600);
            } finally {
                alertQueue.close(Duration.ZERO);
            }
        }
    }

    @Test
    void shouldUseAPrivateAuthorityAndAPassword(@TempDir Path folder) throws Exception {
        // Nomad's CLI is the one test tool that writes certificates.
        Child.run(
                List.of(
                        "sh",
                        "-c",
                        "cd \"$1\" && \"$0\" tls ca create && \"$0\" tls cert create -server",
                        Tools.nomad().toString(),
                        folder.toString()),
                Map.of());
        Path web = Files.writeString(folder.resolve("web.yaml"), """
                tls_server_config: {cert_file: global-server-nomad.pem, key_file: global-server-nomad-key.pem}
                basic_auth_users: {muster: '$2b$04$YmcjyOQ30mdrNCo4DLon8O5vIabdcLcb55bIOBP8PESBXq5weE1/u'}
                """);
        Path password = Files.writeString(folder.resolve("password"), "wrong\n");
        try (Alertmanager server = Alertmanager.startBehind(web)) {
            AlertSettingsBuilder settings = AlertSettingsBuilder.builder(
                            Episodes.settings("https://127.0.0.1:" + server.port()))
                    .username("muster")
                    .passwordFile(password.toString());
            assertThat(post(settings).reason()).startsWith("TLS fails");
            assertThat(post(settings.caCert(web.toString())).reason())
                    .isEqualTo("alerts.caCert holds no PEM certificate");
            assertThat(post(settings.caCert(folder.resolve("nomad-agent-ca.pem").toString()))
                            .reason())
                    .contains("HTTP 401");

            Files.writeString(password, "open sesame\n");
            assertThat(post(settings).kind()).isEqualTo(Reply.Kind.ACCEPTED);
        }
    }

    @Test
    void shouldShipAnExampleThatAmtoolAccepts() {
        assertThat(Child.run(List.of(Tools.amtool().toString(), "check-config", EXAMPLE.toString()), Map.of()))
                .contains("SUCCESS");
    }

    @Test
    void shouldRepeatTheWatchdogAtEveryGroupInterval() throws IOException {
        Object example = new Yaml().load(Files.readString(EXAMPLE));
        JsonNode watchdogs = Json.parse(Json.bytes(example)).at("/route/routes/0");
        Duration interval = Durations.option(
                "group_interval", watchdogs.path("group_interval").asText());

        assertThat(watchdogs.path("routes")).isNotEmpty().allSatisfy(route -> {
            assertThat(route.path("receiver").asText()).startsWith("dead-mans-switch");
            assertThat(Durations.option(
                            "repeat_interval", route.path("repeat_interval").asText()))
                    .isLessThan(interval);
        });
    }

    @Test
    void shouldRouteAndInhibitAsTheExampleSays() throws Exception {
        long now = System.currentTimeMillis();
        Subject node = SubjectBuilder.builder().node("n1").build();
        try (Alertmanager server =
                Alertmanager.start(Files.readString(EXAMPLE).replace("group_wait: 30s", "group_wait: 1s"))) {
            AlertSettings settings = Episodes.settings(server.url());
            AlertmanagerApi api = new AlertmanagerApi(settings.urls().get(0), settings, Child.PATIENCE);
            api.post(List.of(
                    alert(firing("web", now)),
                    alert(firing(Rule.NODE_DOWN, node, now)),
                    Alert.own("MusterWatchdog", "none", "default", "alive", now, now + 600_000)));
            eventually(() -> server.notices().size() == 3);
            api.post(List.of(
                    alert(ViolationBuilder.builder(firing(Rule.COVERAGE, node, now))
                            .severity("critical")
                            .build()),
                    alert(firing(Rule.CRASH_LOOP, group("web"), now)),
                    alert(firing(Rule.CRASH_LOOP, group("api"), now)),
                    alert(firing(
                            Rule.DEVICE_UNHEALTHY,
                            SubjectBuilder.builder(node).device("gpu").build(),
                            now))));
            eventually(() -> server.notices().size() >= 5);

            assertThat(server.notices())
                    .extracting(
                            Notice::receiver,
                            Notice::name,
                            notice -> notice.labels().get("job"))
                    .containsExactlyInAnyOrder(
                            tuple("pager", ALERT, "web"),
                            tuple("tickets", "MusterNodeDown", null),
                            tuple("pager", "MusterCoverage", null),
                            tuple("tickets", "MusterCrashLoop", "api"),
                            tuple("dead-mans-switch", "MusterWatchdog", null));
            assertThat(states(server, "MusterCrashLoop")).containsExactlyInAnyOrder("active", "suppressed");
            assertThat(states(server, "MusterDeviceUnhealthy")).containsExactly("suppressed");
        }
    }

    private static List<String> states(Alertmanager server, String name) {
        return server.firing(name).stream()
                .map(alert -> alert.at("/status/state").asText())
                .toList();
    }

    private static Reply post(AlertSettingsBuilder settings) throws InterruptedException {
        return new AlertmanagerApi(settings.urls().get(0), settings.build(), Child.PATIENCE)
                .post(List.of(alert(firing("web", 0))));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Child.PATIENCE).until(condition);
    }
}
