package dev.muster.connector.http;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one client until its TLS settings change, so that a caller can read their files before each use and so pick up
 * rotated ones. Java 17 cannot close a client, so a new one each time would leave connections open. It serves one thread.
 */
public final class HttpClientCache {
    private final Duration connectTimeout;
    private @Nullable HttpClient client;
    private @Nullable Tls clientTls;

    public HttpClientCache(Duration connectTimeout) {
        this.connectTimeout = connectTimeout;
    }

    /**
     * A client that follows no redirects, since they would carry a token elsewhere.
     *
     * @param tls null for the JVM's defaults
     */
    public HttpClient get(@Nullable Tls tls) throws TlsException {
        if (client == null || !Objects.equals(tls, clientTls)) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(connectTimeout);
            if (tls != null) {
                tls.configure(builder);
            }
            client = builder.build();
            clientTls = tls;
        }
        return client;
    }
}
