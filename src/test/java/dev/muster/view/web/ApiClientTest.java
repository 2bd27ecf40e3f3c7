package dev.muster.view.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.testing.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client against a server that sends what the test says. */
class ApiClientTest {
    private ServerSocket server;

    @BeforeEach
    void listen() throws IOException {
        server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    /** Answers one request, and gives its first line. The body ends with the connection, as behind some proxies. */
    private CompletableFuture<String> answer(int status, String type, String body) {
        return CompletableFuture.supplyAsync(() -> {
            try (Socket client = server.accept()) {
                List<String> request = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                String head = "HTTP/1.0 %d X\r\nLocation: /login\r\nContent-Type: %s\r\n\r\n";
                client.getOutputStream().write((head.formatted(status, type) + body).getBytes(UTF_8));
                return request.get(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Reply ask(Duration patience) throws IOException, InterruptedException {
        return new ApiClient(URI.create("http://127.0.0.1:" + server.getLocalPort() + "/ops/muster"), null, false)
                .run("drain-check", List.of(Map.entry("node", "a b&c")), patience);
    }

    @Test
    void shouldAskUnderAProxysPathAndPassOnNoEscapeCodeButColours() throws Exception {
        CompletableFuture<String> request =
                answer(200, Reply.MEDIA_TYPE, "{\"exit\":1,\"out\":\"\\u001b[1;31mno\\u001b[2J\\r\\n\",\"new\":[1]}");

        assertThat(ask(Child.PATIENCE)).isEqualTo(new Reply(1, "\u001b[1;31mno\\u001b[2J\\r\n", null));
        assertThat(request.get()).isEqualTo("GET /ops/muster/api/v1/drain-check?node=a+b%26c HTTP/1.1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | text/html        | <html>                     | not an answer of muster serve
            200 | application/json | {"verdict":"safe"}         | not an answer of muster serve
            200 | application/json | {"exit":0,"out":"SAFE"}    | not an answer of muster serve
            302 | text/html        | ''                         | HTTP 302
            400 | application/json | {"error":"of a proxy"}     | HTTP 400
            502 |                  | {"exit":0,"out":"SAFE"}    | HTTP 502
            200 |                  | ''                         | not an answer of muster serve
            200 |                  | {"out":"SAFE"}             | not an answer of muster serve
            200 |                  | {"exit":0,"out":"SA        | cut short
            200 |                  | {"exit":0,"out":"SAFE"     | cut short
            503 |                  | {"error":"cannot read it"} | cannot read it
            """)
    void shouldFailOnAnythingButAWholeReply(int status, String type, String body, String why) {
        CompletableFuture<String> request = answer(status, type == null ? Reply.MEDIA_TYPE : type, body);

        assertThatIOException().isThrownBy(() -> ask(Child.PATIENCE)).withMessageContaining(why);
        assertThat(request.join()).startsWith("GET");
    }

    @Test
    void shouldGiveUpOnAServerThatDoesNotAnswer() {
        assertThatIOException().isThrownBy(() -> ask(Duration.ofMillis(200))).withMessageContaining("no answer within");
    }
}
