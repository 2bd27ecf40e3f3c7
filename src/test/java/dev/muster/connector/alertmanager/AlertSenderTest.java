package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.Episodes.firing;
import static dev.muster.connector.alertmanager.Episodes.group;
import static dev.muster.connector.alertmanager.Episodes.resolved;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.muster.config.AlertSettings;
import dev.muster.config.AlertSettingsBuilder;
import dev.muster.log.Json;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import dev.muster.testing.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that a proxy in front of Alertmanager gives, which the real one cannot be made to. */
class AlertSenderTest {
    private final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    private final List<String> authorizations = new CopyOnWriteArrayList<>();
    private volatile ToIntFunction<JsonNode> status = request -> 200;
    private HttpServer stub;
    private AlertSettings settings;

    @BeforeEach
    void start() throws IOException {
        stub = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stub.createContext("/prefix/api/v2/alerts", exchange -> {
            JsonNode request = Json.parse(exchange.getRequestBody().readAllBytes());
            requests.add(request);
            authorizations.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(status.applyAsInt(request), -1);
            exchange.close();
        });
        stub.start();
        settings = Episodes.settings("http://127.0.0.1:" + stub.getAddress().getPort() + "/prefix/");
    }

    @AfterEach
    void stop() {
        stub.stop(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 503})
    void shouldRetryAndWarnOncePerChange(int failure) throws InterruptedException {
        status = request -> requests.size() <= 2 ? failure : 200;
        try (Delivering delivering =
                new Delivering(settings).post(firing("web", 0)).start()) {
            delivering.awaitIdle();

            assertThat(delivering.count("failedDeliveries")).isEqualTo(2);
            assertThat(delivering.count("alertsSent")).isEqualTo(1);
            assertThat(delivering.warnings())
                    .containsExactly(
                            "Alertmanager takes no alerts: it answers HTTP " + failure + ". Muster keeps trying.",
                            "Alertmanager takes alerts again.");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 400, 401, 403, 404, 422})
    void shouldNotRepeatARefusedRequest(int refusal) throws InterruptedException {
        status = request -> refusal;
        try (Delivering delivering =
                new Delivering(settings).post(firing("web", 0)).start()) {
            delivering.awaitIdle();

            assertThat(requests).hasSize(1);
            assertThat(delivering.count("alertsRefused")).isEqualTo(1);
            assertThat(delivering.warnings()).singleElement().asString().contains("HTTP " + refusal);
        }
    }

    @Test
    void shouldDeliverTheRestOfARequestThatOneAlertSpoils() throws InterruptedException {
        status = request -> request.findValuesAsText("job").contains("job-6") ? 422 : 200;
        try (Delivering delivering = new Delivering(settings).post(jobs(10)).start()) {
            delivering.awaitIdle();

            assertThat(delivering.warnings())
                    .containsExactly("Alertmanager did not get these alerts: 1 MusterAvailability (refused).");
            assertThat(delivering.count("alertsSent")).isEqualTo(9);
            assertThat(delivering.count("alertsRefused")).isEqualTo(1);
        }
    }

    @Test
    void shouldNotRetryAResolutionThatANewerEpisodeHasOvertaken() throws InterruptedException {
        try (Delivering delivering = new Delivering(settings)) {
            status = request -> {
                status = later -> 200;
                delivering.post(firing("web", 2000));
                return 503;
            };
            delivering.post(resolved(firing("web", 1000))).start().awaitIdle();

            assertThat(requests)
                    .flatMap(request -> request.findValuesAsText("summary"))
                    .containsExactly("since 1000", "since 2000");
        }
    }

    @Test
    void shouldDropWhatExceedsTheQueueOrHasExpired() throws InterruptedException {
        try (Delivering delivering = new Delivering(settings, Child.PATIENCE, 3).post(tickets(5))) {
            delivering.postExpired(firing(Rule.PENDING, group("late"), 0));
            delivering.start().awaitIdle();

            assertThat(requests)
                    .flatMap(request -> request.findValuesAsText("job"))
                    .containsExactly("job-3", "job-4");
            assertThat(delivering.count("alertsDropped")).isEqualTo(4);
            assertThat(delivering.warnings())
                    .containsExactly("Alertmanager did not get these alerts:"
                            + " 1 MusterPending (expired), 3 MusterPending (queue full).");
        }
    }

    @Test
    void shouldSendFirstAndNeverDropWhatCanPageOrEndAPage() throws InterruptedException {
        try (Delivering delivering = new Delivering(settings, Child.PATIENCE, 2)) {
            delivering
                    .post(tickets(2))
                    .post(firing("down", 0), resolved(firing("back", 0)))
                    .post(ViolationBuilder.builder(firing(Rule.DEGRADED, group("vital"), 0))
                            .severity("critical")
                            .build())
                    .post(Alert.own("MusterWatchdog", "none", "prod", "alive", 0, 1))
                    .post(tickets(100))
                    .start()
                    .awaitIdle();

            assertThat(requests)
                    .flatMap(request -> request.findValuesAsText("alertname"))
                    .containsExactly(
                            "MusterAvailability",
                            "MusterAvailability",
                            "MusterDegraded",
                            "MusterWatchdog",
                            "MusterPending",
                            "MusterPending");
        }
    }

    @Test
    void shouldLogDropsOnceAMinuteAndTheRestAtTheEnd() throws InterruptedException {
        Delivering delivering = new Delivering(settings).start();
        try (delivering) {
            for (Violation ticket : tickets(5)) {
                delivering.postExpired(ticket);
                delivering.awaitIdle();
            }
            assertThat(delivering.warnings()).singleElement().asString().endsWith(": 1 MusterPending (expired).");
        }
        assertThat(delivering.warnings()).hasSize(2).last().asString().endsWith(": 4 MusterPending (expired).");
    }

    @Test
    void shouldSendAsIfAloneAndSaySoOnceWhereAReplicaMayNotList() throws InterruptedException {
        status = request -> request.isMissingNode() ? 403 : 200;
        try (Delivering delivering = new Delivering(
                AlertSettingsBuilder.builder(settings).replica("a").build())) {
            delivering.post(firing("web", 0)).start().awaitIdle();
            delivering.post(resolved(firing("web", 0))).awaitIdle();

            assertThat(delivering.count("alertsSent")).isEqualTo(2);
            assertThat(delivering.warnings()).singleElement().asString().contains("does not list", "HTTP 403");
        }
    }

    @Test
    void shouldFollowATokenFileAndNeverLogIt(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("token"), "secret\nand more");
        try (Delivering delivering = new Delivering(AlertSettingsBuilder.builder(settings)
                .tokenFile(file.toString())
                .build())) {
            delivering.post(firing("web", 0)).start().awaitCount("failedDeliveries", 1);
            Files.writeString(file, "first\r\n");
            delivering.awaitIdle();
            Files.writeString(file, "second");
            delivering.post(firing("web", 0)).awaitIdle();

            assertThat(authorizations).containsExactly("Bearer first", "Bearer second");
            assertThat(delivering.warnings().get(0))
                    .contains("alerts.tokenFile")
                    .doesNotContain("secret");
        }
    }

    private static Violation[] tickets(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> firing(Rule.PENDING, group("job-" + i), 0))
                .toArray(Violation[]::new);
    }

    private static Violation[] jobs(int count) {
        return IntStream.range(0, count).mapToObj(i -> firing("job-" + i, 0)).toArray(Violation[]::new);
    }
}
