package dev.muster.view.web;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Routes;
import dev.muster.config.BadSetting;
import dev.muster.log.Json;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.testing.Child;
import dev.muster.testing.Replay;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebServerTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    static WebServer serve(Path folder) throws IOException {
        return serve(folder, null);
    }

    static WebServer serve(Path folder, @Nullable PasswordAuthenticator password) throws IOException {
        return WebServer.start(
                reading(folder),
                ListenAddress.of("127.0.0.1:0", List.of("Muster.Example.com")),
                password,
                Duration.ofMinutes(10),
                new Routes(Duration.ofMinutes(10)));
    }

    static HttpResponse<String> send(WebServer server, String method, String path)
            throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(server.url() + path))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode page(WebServer server, String query) throws IOException, InterruptedException {
        return Json.parse(send(server, "GET", "api/page?" + query).body().getBytes(StandardCharsets.UTF_8));
    }

    @ParameterizedTest(name = "until {0}")
    @CsvSource({"2026-03-02T23:00:00Z, true", "2026-03-05T00:00:00Z, false"})
    @Tag("slow")
    void shouldGiveAFinishedReplaysCountersWholeOrNotAtAll(String end, boolean whole) throws Exception {
        List<String> lines = """
                {'time':'2026-03-02T00:00:00Z','kind':'job','job':'web','groups':[{'count':1}]}
                {'time':'2026-03-02T00:00:00Z','kind':'task','job':'web','task':'a','instance':0,'node':'n','state':'running'}
                {'time':'2026-03-02T01:00:00Z','kind':'task','job':'web','task':'a','instance':0,'node':'n','state':'failed'}
                {'time':'2026-03-02T03:00:00Z','kind':'task','job':'web','task':'b','instance':0,'node':'n','state':'running'}
                {'time':'%s','kind':'heartbeat'}
                """.formatted(end).replace('\'', '"').lines().toList();

        try (WebServer server = serve(Replay.runIn(folder, lines, "", 1))) {
            String metrics = send(server, "GET", "metrics").body();

            assertThat(metrics).contains("muster_group_available_instances{");
            if (whole) {
                assertThat(metrics).containsPattern("muster_group_over_budget_seconds_total\\{.*} 7200");
            } else {
                assertThat(metrics).doesNotContain("_total{");
            }
        }
    }

    @Test
    void shouldServeOnlyItsOwnFilesAndOnlyForReading() throws Exception {
        try (WebServer server = serve(folder)) {
            HttpResponse<String> index = send(server, "GET", "");
            assertThat(index.body()).contains("<title>Muster</title>");
            assertThat(index.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'");
            assertThat(send(server, "HEAD", "metrics").statusCode()).isEqualTo(200);
            assertThat(send(server, "POST", "metrics").statusCode()).isEqualTo(405);
            for (String path : List.of("WebServer.class", "%2e%2e/web/app.js", "other.js")) {
                assertThat(send(server, "GET", path).statusCode()).as(path).isEqualTo(404);
            }
        }
    }

    private static Socket connect(WebServer server, String sent) throws IOException {
        Socket client = new Socket(server.url().getHost(), server.url().getPort());
        client.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
        return client;
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8470, 200",
        "127.0.0.1, 200",
        "[::1]:9000, 200",
        "muster.EXAMPLE.com:443, 200",
        "elsewhere.example, 403",
        "localhost.elsewhere.example:8470, 403",
        "127.0.0.1.elsewhere.example, 403",
        "localhost@elsewhere.example, 403"
    })
    void shouldAnswerOnLoopbackOnlyUnderItsOwnNames(String host, int status) throws IOException {
        new WrittenOutput(folder).write(live(), service("web", 1, 1, 0));
        try (WebServer server = serve(folder);
                Socket client =
                        connect(server, "GET /metrics HTTP/1.1\r\nConnection: close\r\nHost: " + host + "\r\n\r\n")) {
            String answer = new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

            assertThat(answer).startsWith("HTTP/1.1 " + status);
            assertThat(answer.contains("job_name=\"web\"")).isEqualTo(status == 200);
        }
    }

    @Test
    void shouldTakeAnyNameOnAnotherAddressUnlessSomeAreGiven() {
        assertThat(ListenAddress.of("0.0.0.0:1", List.of()).accepts("any.example"))
                .isTrue();
        assertThat(ListenAddress.of("0.0.0.0:1", List.of("one.example")).accepts("any.example"))
                .isFalse();
        assertThat(ListenAddress.of("127.0.0.1:1", List.of()).accepts("any.example"))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /metrics HT", "GET /none HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"})
    void shouldAnswerWithFewThreadsBesideAThousandHalfSentRequests(String half) throws Exception {
        new WrittenOutput(folder).write(live());
        List<Socket> stalled = new ArrayList<>();
        try (WebServer server = serve(folder)) {
            for (int i = 0; i < 1000; i++) {
                stalled.add(connect(server, half));
            }

            assertThat(send(server, "GET", "metrics").statusCode()).isEqualTo(200);
            assertThat(send(server, "GET", "healthz").statusCode()).isEqualTo(200);
            // The threads of another test's server may still be ending.
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().equals("web-request"))
                    .hasSizeBetween(1, 2 * DisplacingExecutor.MAX_REQUESTS);
        } finally {
            for (Socket client : stalled) {
                client.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"LIVE, 0, 200", "LIVE, 601, 503", "STALE, 0, 503", "CATCHING_UP, 0, 503", "ENDED, 601, 200"})
    void shouldBeHealthyOnlyWhileEveryClustersDataIsCurrent(SourceState state, int age, int status) throws Exception {
        new WrittenOutput(folder).write(live());
        new WrittenOutput(folder, "another", 1)
                .write(Given.source(state, Instant.now().minusSeconds(age)));
        try (WebServer server = serve(folder)) {
            HttpResponse<String> health = send(server, "GET", "healthz");

            assertThat(health.statusCode()).isEqualTo(status);
            assertThat(health.body()).containsSubsequence("Cluster another. ", "Cluster default. Live");
        }
    }

    @Test
    void shouldRefuseAnAddressThatCannotBeUsed() throws IOException {
        try (WebServer server = serve(folder)) {
            for (String listen : List.of("8470", "127.0.0.1:70000", server.url().getAuthority())) {
                assertThatThrownBy(() -> WebServer.start(
                                reading(folder),
                                ListenAddress.of(listen, List.of()),
                                null,
                                Duration.ZERO,
                                new Routes(Duration.ofMinutes(10))))
                        .isInstanceOf(BadSetting.class)
                        .hasMessageStartingWith("--listen ");
            }
        }
    }

    @Test
    void shouldDoubtItsRowsWhileItCannotRead() throws Exception {
        new WrittenOutput(folder).write(live());
        try (WebServer server = serve(folder)) {
            Path obstacle = Files.createFile(folder.resolve("job-stats"));
            await().atMost(Child.PATIENCE)
                    .until(() -> page(server, "").at("/freshness/text").asText().contains("cannot read"));
            assertThat(send(server, "GET", "metrics").body()).contains("muster_source_live{cluster=\"default\"} 0");

            Files.delete(obstacle);
            await().atMost(Child.PATIENCE)
                    .until(() ->
                            page(server, "").at("/freshness/state").asText().equals("live"));
        }
    }

    @Test
    void shouldShowTheWorstOfALargeFleetInASmallAnswer() throws Exception {
        List<Row> rows = new ArrayList<>(List.of(ended()));
        IntStream.range(0, 2000).forEach(i -> rows.add(node("n" + i).build()));
        for (int i = 0; i < 5000; i++) {
            int serving = i == 4321 ? 0 : 1;
            rows.add(service("job-" + i, 1, serving, 0));
            rows.add(on("job-" + i, "n" + (i * 7 % 2000), serving).build());
        }
        new WrittenOutput(folder).write(END, rows);

        try (WebServer server = serve(folder)) {
            assertThat(send(server, "GET", "api/page").body()).hasSizeLessThan(100_000);
            JsonNode grid = page(server, "").at("/data/grid");
            assertThat(grid.at("/jobs/total").asInt()).isEqualTo(5000);
            assertThat(grid.at("/nodes/total").asInt()).isEqualTo(2000);
            assertThat(grid.at("/cells/0/0/job").asText()).isEqualTo("job-4321");
            assertThat(grid.at("/cells/0/0/status").asText()).isEqualTo("failed");

            assertThat(page(server, "jobs=999999").at("/data/grid/jobs/from").asInt())
                    .isEqualTo(4980);
            assertThat(page(server, "q=JOB-4999").at("/data/grid/nodes/items").findValuesAsText("name"))
                    .containsOnly("name-n993");
            assertThat(page(server, "q=name-n1993").at("/data/grid/jobs/items").findValuesAsText("title"))
                    .containsExactly("default/job-1999", "default/job-3999");
        }
    }
}
