package dev.muster.scheduler.nomad.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands in for Nomad where a test needs a fault, or a device, that a real one cannot be made to show. */
final class StubNomad implements AutoCloseable {
    final Map<String, ObjectNode> nodes = new ConcurrentSkipListMap<>();
    final Map<String, ObjectNode> jobs = new ConcurrentSkipListMap<>();
    final Map<String, ObjectNode> allocations = new ConcurrentSkipListMap<>();
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** The requests that did not ask for gzip. */
    final List<String> uncompressed = new CopyOnWriteArrayList<>();

    /** Answers by a part of the request. A number is a status, and anything else a body. */
    final Map<String, Object> answers = new ConcurrentHashMap<>();

    volatile long index = 20;
    volatile String members = members("a", "b");
    volatile String expiringToken = "";
    volatile boolean readsUnknownNamespaces = true;
    volatile Headers headers;
    private final HttpServer server;
    private volatile OutputStream stream;

    StubNomad() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    /** A member list. Each server is a name, with a status and a region unless it is alive and global. */
    static String members(String... servers) {
        return Stream.of(servers)
                .map(server -> server.split(" ", -1))
                .map(words -> """
                        {"Name":"%1$s.%3$s","Addr":"10.0.0.1","Status":"%2$s","Tags":{"id":"id-%1$s","region":"%3$s"}}
                        """.formatted(
                        words[0], words.length > 1 ? words[1] : "alive", words.length > 2 ? words[2] : "global"))
                .collect(Collectors.joining(",", "{\"ServerRegion\":\"global\",\"Members\":[", "]}"));
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    long count(String part) {
        return requests.stream().filter(request -> request.contains(part)).count();
    }

    /** Writes to the newest stream. */
    void send(String text) throws IOException {
        stream.write(text.getBytes(StandardCharsets.UTF_8));
        stream.flush();
    }

    /** The same, where the reader may have hung up. */
    void trySend(String text) {
        try {
            send(text);
        } catch (IOException hungUp) {
            // The test looks at where the reader went.
        }
    }

    void endStream() throws IOException {
        stream.close();
    }

    private void handle(HttpExchange exchange) throws IOException {
        String request = exchange.getRequestURI().toString();
        headers = exchange.getRequestHeaders();
        requests.add(request);
        if (!"gzip".equals(headers.getFirst("Accept-Encoding"))) {
            uncompressed.add(request);
        }
        exchange.getResponseHeaders().add("X-Nomad-Index", request.startsWith("/v1/namespaces") ? "1" : "" + index);
        Object answer = answers.entrySet().stream()
                .filter(entry -> request.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
        if (answer == null && request.startsWith("/v1/event/stream")) {
            exchange.sendResponseHeaders(200, 0);
            stream = exchange.getResponseBody();
            send("{}\n");
            return;
        }
        answer = answer == null ? read(exchange) : answer;
        try (exchange) {
            exchange.sendResponseHeaders(answer instanceof Integer status ? status : 200, 0);
            exchange.getResponseBody().write(answer.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private Object read(HttpExchange exchange) {
        String[] path = exchange.getRequestURI().getPath().split("/", 4);
        if (!readsUnknownNamespaces && exchange.getRequestURI().toString().matches(".*namespace=(?!default|\\*).*")) {
            return 403;
        }
        return switch (path[2]) {
            case "namespaces" -> "[{\"Name\":\"default\"}]";
            case "agent" -> members;
            case "acl" ->
                expiringToken.equals(exchange.getRequestHeaders().getFirst("X-Nomad-Token"))
                        ? "{\"CreateTime\":\"2020-01-01T00:00:00Z\",\"ExpirationTime\":\"%s\"}"
                                .formatted(Instant.now().plusSeconds(3600))
                        : "{}";
            case "deployments", "evaluations" -> "[]";
            case "nodes" -> page(nodes, exchange);
            case "jobs" -> page(jobs, exchange);
            case "allocations" -> page(allocations, exchange);
            case "node" -> nodes.containsKey(path[3]) ? nodes.get(path[3]) : 404;
            case "job" -> jobs.containsKey(path[3]) ? jobs.get(path[3]) : 404;
            default -> 404;
        };
    }

    /** A page holds one entry, so that every list of two has to be paged. */
    private static String page(Map<String, ObjectNode> table, HttpExchange exchange) {
        Matcher token = Pattern.compile("next_token=(\\d+)")
                .matcher(exchange.getRequestURI().toString());
        int first = token.find() ? Integer.parseInt(token.group(1)) : 0;
        if (first + 1 < table.size()) {
            exchange.getResponseHeaders().add("X-Nomad-NextToken", "" + (first + 1));
        }
        return table.values().stream().skip(first).limit(1).toList().toString();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
