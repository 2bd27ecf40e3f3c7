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
import dev.muster.config.BadSetting;
import dev.muster.output.Json;
import dev.muster.output.row.Row;
import dev.muster.testing.Child;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebServerTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    static WebServer serve(Path folder) throws IOException {
        return WebServer.start(reading(folder), "127.0.0.1:0", Duration.ofMinutes(10));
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

    @Test
    void shouldRefuseAnAddressThatCannotBeUsed() throws IOException {
        try (WebServer server = serve(folder)) {
            for (String listen : List.of("8470", "127.0.0.1:70000", server.url().getAuthority())) {
                assertThatThrownBy(() -> WebServer.start(reading(folder), listen, Duration.ZERO))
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
