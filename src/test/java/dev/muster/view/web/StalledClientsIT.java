package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK reads its servers' time limits once, so only a JVM with no other server shows them. */
class StalledClientsIT {
    @Test
    void shouldHangUpOnClientsThatStallInTheHeadersOrTheBody(@TempDir Path folder) throws IOException {
        try (MusterProcess serve =
                MusterProcess.start("serve", "--from", folder.toString(), "--listen", "127.0.0.1:0")) {
            serve.await("its address", () -> serve.stderr().contains("Ctrl-C"));
            Matcher address = Pattern.compile("http://127\\.0\\.0\\.1:(\\d+)/").matcher(serve.stderr());
            assertThat(address.find()).isTrue();
            int port = Integer.parseInt(address.group(1));

            try (Socket inHeaders = connect(port, "GET / HT");
                    Socket inBody =
                            connect(port, "GET /none HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf")) {
                assertThat(inHeaders.getInputStream().readAllBytes()).isEmpty();
                assertThat(inBody.getInputStream().readAllBytes())
                        .asString(StandardCharsets.UTF_8)
                        .startsWith("HTTP/1.1 404");
                assertThat(serve.isAlive()).isTrue();
            }
        }
    }

    private static Socket connect(int port, String sent) throws IOException {
        Socket client = new Socket(InetAddress.getLoopbackAddress(), port);
        client.setSoTimeout((int) Child.PATIENCE.toMillis());
        client.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
        return client;
    }
}
