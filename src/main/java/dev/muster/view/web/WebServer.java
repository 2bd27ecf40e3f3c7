package dev.muster.view.web;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.log.Json;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Snapshot;
import dev.muster.view.TerminalText;
import dev.muster.view.metrics.Exposition;
import dev.muster.view.metrics.Samples;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the page, the metrics and the {@link Api} of an output. */
public final class WebServer implements AutoCloseable {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";
    private static final String HEALTH = "/healthz";
    private static final Pattern ASSET = Pattern.compile("/([a-z]+\\.([a-z]+))");
    private static final Map<String, String> ASSET_TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    /** With the default of 50, a burst of connections would make the next client try again a second later. */
    private static final int BACKLOG = 1024;

    /** How long a client may take to read an answer. The JDK's own limit would include the wait of a drain check. */
    private static final Duration SEND_TIMEOUT = Duration.ofMinutes(1);

    static {
        // The JDK offers these only as properties, which it reads when the JVM's first server is created: the seconds
        // that a client has to send its request, and that the body is not held back until the headers are acknowledged.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final DisplacingExecutor threads = new DisplacingExecutor();
    private final ListenAddress address;
    private final HttpServer server;
    private final BackgroundReader reader;
    private final Api api;

    private WebServer(
            ListenAddress address,
            @Nullable PasswordAuthenticator password,
            BackgroundReader reader,
            Commands commands) {
        this.address = address;
        this.reader = reader;
        try {
            server = HttpServer.create(address.socket(), BACKLOG);
        } catch (IOException e) {
            reader.close();
            throw new BadSetting("--listen " + address.text() + " cannot be used: " + e.getMessage());
        }
        api = new Api(commands, reader);
        server.setExecutor(threads);
        HttpContext root = server.createContext("/", exchange -> handle(exchange, this::content));
        if (password != null) {
            root.setAuthenticator(password);
            server.createContext(HEALTH, exchange -> handle(exchange, this::bareHealth));
        }
        server.start();
    }

    /**
     * Reads the output once, and then serves it.
     *
     * @param password null to answer everyone
     * @throws BadSetting if the address cannot be used
     */
    public static WebServer start(
            Settings settings,
            ListenAddress address,
            @Nullable PasswordAuthenticator password,
            Duration staleAfter,
            Commands commands)
            throws IOException {
        return new WebServer(address, password, BackgroundReader.afterFirstReading(settings, staleAfter), commands);
    }

    /** The same without waiting: until the output has been read, the server says that it is starting. */
    public static WebServer startAtOnce(
            Settings settings,
            ListenAddress address,
            @Nullable PasswordAuthenticator password,
            Duration staleAfter,
            Commands commands)
            throws IOException {
        return new WebServer(address, password, BackgroundReader.atOnce(settings, staleAfter), commands);
    }

    /** Where the page is, with the port that was chosen if 0 was asked for. */
    public URI url() {
        String host = server.getAddress().getHostString();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort() + "/");
    }

    private interface Route {
        Response answer(HttpExchange request) throws IOException;
    }

    private void handle(HttpExchange exchange, Route route) throws IOException {
        try (exchange) {
            Response response = respond(exchange, route);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Allow", String.join(", ", methods(exchange)));
            headers.set("Content-Type", response.type());
            headers.set("Cache-Control", "no-store");
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            send(exchange, response);
        }
    }

    /** Interrupts itself after the {@link #SEND_TIMEOUT}, which closes the connection. */
    private static void send(HttpExchange exchange, Response response) throws IOException {
        Future<?> timeout = CompletableFuture.runAsync(
                Thread.currentThread()::interrupt,
                CompletableFuture.delayedExecutor(SEND_TIMEOUT.toSeconds(), TimeUnit.SECONDS, Runnable::run));
        try {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), head ? -1 : response.length());
            if (!head) {
                OutputStream out = new BufferedOutputStream(exchange.getResponseBody(), 1 << 16);
                response.body().writeTo(out);
                out.flush();
            }
        } finally {
            timeout.cancel(false);
        }
    }

    private static boolean isApi(HttpExchange request) {
        return request.getRequestURI().getPath().startsWith(Api.PATH);
    }

    private static List<String> methods(HttpExchange request) {
        return isApi(request) ? List.of("GET", "HEAD", "POST") : List.of("GET", "HEAD");
    }

    private Response respond(HttpExchange request, Route route) throws IOException {
        if (!address.accepts(request.getRequestHeaders().getFirst("Host"))) {
            return Response.line(403, "This server does not answer under that name; --allow-host adds one.");
        }
        if (!methods(request).contains(request.getRequestMethod())) {
            return Response.line(405, "This server is read-only.");
        }
        return route.answer(request);
    }

    /**
     * The health check for clients without the password, such as Nomad's: its status, and no names or causes. The JDK
     * picks a context by prefix, so other paths arrive here too.
     */
    private Response bareHealth(HttpExchange request) throws IOException {
        if (!request.getRequestURI().getPath().equals(HEALTH)) {
            return Response.line(404, "Not found.");
        }
        int status = content(request).status();
        return Response.line(status, status == 200 ? "Healthy." : "Not healthy.");
    }

    private Response content(HttpExchange request) throws IOException {
        if (isApi(request)) {
            return api.answer(request);
        }
        URI uri = request.getRequestURI();
        Snapshot snapshot = reader.snapshot();
        if (snapshot == null) {
            return Response.line(503, TerminalText.safe("Starting: " + reader.whyUnread() + "."));
        }
        return switch (uri.getPath()) {
            case HEALTH -> health(snapshot, Instant.now());
            case "/metrics" ->
                new Response(
                        200, Samples.CONTENT_TYPE, Exposition.of(snapshot, reader.counters(), Instant.now())::writeTo);
            case "/api/page" ->
                Response.text(
                        200,
                        "application/json",
                        Json.write(PageData.of(snapshot, reader.runs(), reader.sla(), Query.of(uri), Instant.now())));
            case "/" -> asset("/index.html");
            default -> asset(uri.getPath());
        };
    }

    /** Healthy only while every cluster's rows are current: a process that runs but gets no updates raises no alerts. */
    private static Response health(Snapshot snapshot, Instant now) {
        boolean current = true;
        StringJoiner lines = new StringJoiner("\n");
        for (Cluster cluster : snapshot.clusters()) {
            Freshness freshness = snapshot.freshness(cluster, now);
            current &= freshness.live() || freshness.state() == Freshness.State.ENDED;
            String name = cluster.name().isEmpty() ? "" : "Cluster " + cluster.name() + ". ";
            lines.add(TerminalText.safe(name + freshness.text() + "."));
        }
        return Response.line(current ? 200 : 503, lines.toString());
    }

    private static Response asset(String path) throws IOException {
        Matcher name = ASSET.matcher(path);
        String type = name.matches() ? ASSET_TYPES.get(name.group(2)) : null;
        try (InputStream content = type == null ? null : WebServer.class.getResourceAsStream(name.group(1))) {
            return content == null
                    ? Response.line(404, "Not found.")
                    : new Response(200, type + "; charset=utf-8", content.readAllBytes());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.close();
        reader.close();
    }
}
