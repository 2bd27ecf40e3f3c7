package dev.muster.view.web;

import static dev.muster.view.web.WebServerTest.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.log.row.SourceState;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordAuthenticatorTest {
    @TempDir
    Path folder;

    private PasswordAuthenticator password(String text) throws IOException {
        return PasswordAuthenticator.read(Files.writeString(folder.resolve("password"), text));
    }

    private WebServer serve(SourceState state) throws IOException {
        WrittenOutput output = new WrittenOutput(folder.resolve("out")).write(Given.source(state, Instant.now()));
        return WebServerTest.serve(output.folder(), password("\uFEFFsé:same\r\n"));
    }

    @ParameterizedTest
    @CsvSource({"muster:sé:same, 200", ":sé:same, 200", "muster:sé:sam, 401", "muster:sé:same1, 401", "muster:, 401"})
    void shouldAnswerOnlyToThePassword(String credentials, int status) throws Exception {
        try (WebServer server = serve(SourceState.LIVE)) {
            String encoded = Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
            HttpResponse<String> answer = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(server.url().resolve("metrics"))
                                    .header("Authorization", "Basic " + encoded)
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());

            assertThat(answer.statusCode()).isEqualTo(status);
            assertThat(answer.body().contains("muster_source_live")).isEqualTo(status == 200);
        }
    }

    @ParameterizedTest
    @CsvSource({"'', 401", "metrics, 401", "api/page, 401", "app.js, 401", "healthz/../metrics, 404", "healthz.js, 404"
    })
    void shouldShowNothingWithoutIt(String path, int status) throws Exception {
        try (WebServer server = serve(SourceState.LIVE)) {
            HttpResponse<String> answer = send(server, "GET", path);

            assertThat(answer.statusCode()).isEqualTo(status);
            assertThat(answer.body()).isIn("", "Not found.\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"LIVE, 200, Healthy.", "STALE, 503, Not healthy."})
    void shouldTellAnyoneItsHealthAndNoMore(SourceState state, int status, String body) throws Exception {
        try (WebServer server = serve(state)) {
            HttpResponse<String> answer = send(server, "GET", "healthz");

            assertThat(answer.statusCode()).isEqualTo(status);
            assertThat(answer.body()).isEqualTo(body + "\n");
        }
    }

    @Test
    void shouldRefuseSeveralLinesWithoutQuotingThem() {
        assertThatThrownBy(() -> password("s3cret\nmore"))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("several lines")
                .hasMessageNotContaining("s3cret");
    }
}
