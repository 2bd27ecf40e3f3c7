package dev.muster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A real Alertmanager on loopback, and a webhook receiver that records whom it notifies. */
public final class Alertmanager implements AutoCloseable {
    /** Stands for the receiver's address in a configuration. */
    private static final String RECEIVER = "http://127.0.0.1:5001";

    private static final String EACH_ALERT_AT_ONCE = """
            route: {receiver: all, group_by: ['...'], group_wait: 0s, group_interval: 1s, repeat_interval: 4h}
            receivers: [{name: all, webhook_configs: [{url: '%s/all'}]}]
            """.formatted(RECEIVER);

    private static final JsonMapper JSON = new JsonMapper();

    private final Path program = Tools.alertmanager();
    private final int port = Tools.freePort();
    private final List<Notice> notices = new CopyOnWriteArrayList<>();
    private final List<Notification> notifications = new CopyOnWriteArrayList<>();
    private final List<String> command = new ArrayList<>();
    private final Path folder;
    private final HttpServer receiver;
    private Child process;

    /** One alert in one notification. */
    public record Notice(String receiver, String status, Map<String, String> labels, Map<String, String> annotations) {
        public String name() {
            return labels.get("alertname");
        }
    }

    /** One call of a webhook: what a person gets as one page or ticket. */
    public record Notification(String receiver, Map<String, String> groupLabels, Instant received) {}

    /** Starts one that notifies of each alert by itself, and at once. */
    public static Alertmanager start() {
        return start(EACH_ALERT_AT_ONCE);
    }

    /** Starts one that asks for TLS or a password, as the given web configuration says. */
    public static Alertmanager startBehind(Path webConfiguration) {
        return start(EACH_ALERT_AT_ONCE, "--web.config.file=" + webConfiguration);
    }

    /** Starts one whose webhooks under {@code http://127.0.0.1:5001} reach this fixture's receiver. */
    public static Alertmanager start(String configuration, String... flags) {
        try {
            return new Alertmanager(configuration, List.of(flags));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Alertmanager(String configuration, List<String> flags) throws IOException {
        folder = Files.createTempDirectory("alertmanager");
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", this::receive);
        receiver.start();
        String own = configuration.replace(
                RECEIVER, "http://127.0.0.1:" + receiver.getAddress().getPort());
        command.add(program.toString());
        command.add("--config.file=" + Files.writeString(folder.resolve("alertmanager.yaml"), own));
        command.add("--storage.path=" + folder.resolve("data"));
        command.add("--web.listen-address=127.0.0.1:" + port);
        command.add("--cluster.listen-address=");
        command.addAll(flags);
        startAgain();
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public List<Notification> notifications() {
        return List.copyOf(notifications);
    }

    /** The alerts of every notification so far, in order. */
    public List<Notice> notices() {
        return List.copyOf(notices);
    }

    /** The statuses in the notifications of the alerts with this name, such as {@code [firing, resolved]}. */
    public List<String> statuses(String name) {
        return notices.stream()
                .filter(notice -> notice.name().equals(name))
                .map(Notice::status)
                .toList();
    }

    /** The alerts with this name that fire now, as the API gives them. */
    public List<JsonNode> firing(String name) {
        try (InputStream body = URI.create(url() + "/api/v2/alerts").toURL().openStream()) {
            return JSON.readTree(body)
                    .valueStream()
                    .filter(alert -> alert.at("/labels/alertname").asText().equals(name))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops it cleanly. It forgets its alerts, but not whom it has notified. */
    public void stop() {
        process.signal("TERM");
        process.awaitExit();
        process.close();
    }

    public void startAgain() {
        process = Child.start(command, Map.of());
        process.awaitWhileAlive("Alertmanager to listen", this::listens);
    }

    /** Sends it a signal. {@code STOP} makes it hang with its port open, until {@code CONT}. */
    public void signal(String name) {
        process.signal(name);
    }

    @Override
    public void close() {
        process.close();
        receiver.stop(0);
        Child.delete(folder);
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode notification = JSON.readTree(exchange.getRequestBody());
            notifications.add(new Notification(
                    notification.path("receiver").asText(), texts(notification.path("groupLabels")), Instant.now()));
            for (JsonNode alert : notification.path("alerts")) {
                notices.add(new Notice(
                        notification.path("receiver").asText(),
                        alert.path("status").asText(),
                        texts(alert.path("labels")),
                        texts(alert.path("annotations"))));
            }
            exchange.sendResponseHeaders(200, -1);
        }
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }
}
