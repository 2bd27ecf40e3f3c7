package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.muster.testing.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestThreadsTest {
    @ParameterizedTest
    @ValueSource(strings = {"GET / HT", "GET / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"})
    void shouldHangUpOnAClientThatStalls(String sent) throws IOException {
        RequestThreads threads = new RequestThreads(Duration.ofMillis(50));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            threads.received();
            exchange.getRequestBody().readAllBytes();
        });
        server.start();
        try (Socket client =
                new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
            client.setSoTimeout((int) Child.PATIENCE.toMillis());
            client.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));

            assertThat(client.getInputStream().read()).isEqualTo(-1);
        } finally {
            server.stop(0);
        }
    }
}
