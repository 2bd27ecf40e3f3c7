package dev.muster.view.web;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.output.Json;
import dev.muster.view.metrics.Exposition;
import dev.muster.view.read.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the page and the metrics of an output. It changes nothing, and has no authentication. */
public final class WebServer implements AutoCloseable {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";
    private static final Pattern ASSET = Pattern.compile("/([a-z]+\\.([a-z]+))");
    private static final Map<String, String> ASSET_TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    // Not a fixed pool: a few clients that stall must not keep Prometheus out.
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final BackgroundReader reader;

    private WebServer(HttpServer server, BackgroundReader reader) {
        this.server = server;
        this.reader = reader;
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    /**
     * Reads the output once, and then serves it.
     *
     * @throws BadSetting if the address cannot be used
     */
    public static WebServer start(Settings settings, String listen, Duration staleAfter) throws IOException {
        InetSocketAddress address = address(listen);
        BackgroundReader reader = new BackgroundReader(settings, staleAfter);
        try {
            return new WebServer(HttpServer.create(address, 0), reader);
        } catch (IOException e) {
            reader.close();
            throw new BadSetting("--listen " + listen + " cannot be used: " + e.getMessage());
        }
    }

    private static InetSocketAddress address(String listen) {
        Matcher parts =
                Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:]+]):(\\d{1,5})").matcher(listen);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new BadSetting("--listen must be HOST:PORT, such as 127.0.0.1:8470");
        }
        return new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /** Where the page is, with the port that was chosen if 0 was asked for. */
    public URI url() {
        String host = server.getAddress().getHostString();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/");
    }

    @SuppressWarnings("ArrayRecordComponent") // It is written once and never compared.
    private record Response(int status, String type, byte[] body) {
        static Response text(int status, String type, String body) {
            return new Response(status, type + "; charset=utf-8", body.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            Response response = head || exchange.getRequestMethod().equals("GET")
                    ? respond(exchange.getRequestURI())
                    : Response.text(405, "text/plain", "This server is read-only.\n");
            Headers headers = exchange.getResponseHeaders();
            headers.set("Allow", "GET, HEAD");
            headers.set("Content-Type", response.type);
            headers.set("Cache-Control", "no-store");
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(response.status, head ? -1 : response.body.length);
            if (!head) {
                exchange.getResponseBody().write(response.body);
            }
        }
    }

    private Response respond(URI uri) throws IOException {
        Snapshot snapshot = reader.snapshot();
        return switch (uri.getPath()) {
            case "/metrics" ->
                new Response(
                        200, Exposition.CONTENT_TYPE, Exposition.write(snapshot, reader.counters(), Instant.now()));
            case "/api/page" ->
                Response.text(
                        200,
                        "application/json",
                        Json.write(PageData.of(snapshot, reader.runs(), Query.of(uri), Instant.now())));
            case "/" -> asset("/index.html");
            default -> asset(uri.getPath());
        };
    }

    private static Response asset(String path) throws IOException {
        Matcher name = ASSET.matcher(path);
        String type = name.matches() ? ASSET_TYPES.get(name.group(2)) : null;
        try (InputStream content = type == null ? null : WebServer.class.getResourceAsStream(name.group(1))) {
            return content == null
                    ? Response.text(404, "text/plain", "Not found.\n")
                    : new Response(200, type + "; charset=utf-8", content.readAllBytes());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        reader.close();
    }
}
