package dev.muster.view.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.muster.config.BadSetting;
import dev.muster.rules.SummaryText;
import dev.muster.view.TerminalText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Has a running {@code serve} run a command. Anything but a whole {@link Reply} is a failure. It sends one request from a
 * new JVM, so it uses the HTTP client and the JSON parser that start fastest.
 */
public final class ApiClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** Longer parameters are posted, since proxies refuse long URLs. */
    private static final int MAX_QUERY = 2000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final URI server;
    private final @Nullable String credentials;
    private final boolean colour;

    /** @param credentials {@code USER:PASSWORD} */
    public ApiClient(URI server, @Nullable String credentials, boolean colour) {
        this.server = server;
        this.credentials = credentials;
        this.colour = colour;
    }

    /**
     * Runs a command on the server.
     *
     * @param patience how long the whole exchange may take
     * @throws BadSetting if the server finds the call wrong
     */
    public Reply run(String command, List<Map.Entry<String, String>> parameters, Duration patience)
            throws IOException, InterruptedException {
        // A connection's own timeout is for each read, and would not stop a server that trickles.
        FutureTask<Answer> exchange = new FutureTask<>(() -> exchange(command, parameters, patience));
        Thread thread = new Thread(exchange, "api-client");
        thread.setDaemon(true);
        thread.start();
        try {
            return reply(exchange.get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            throw failure("no answer within " + SummaryText.age(patience));
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw failure(
                    cause instanceof JsonProcessingException
                            ? "its answer is cut short or damaged"
                            : cause.getClass().getSimpleName() + ": " + cause.getMessage());
        }
    }

    /** The fields are empty if the answer is not Muster's. */
    private record Answer(int status, Map<String, String> fields) {}

    private Answer exchange(String command, List<Map.Entry<String, String>> parameters, Duration patience)
            throws IOException {
        String form = parameters.stream()
                .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        boolean post = form.length() > MAX_QUERY || parameters.contains(Map.entry("claim", "true"));
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(server + Api.PATH + command + (post ? "" : "?" + form))
                        .toURL()
                        .openConnection();
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) Math.min(Integer.MAX_VALUE, 2 * patience.toMillis()));
        // A redirect would carry the password elsewhere.
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setRequestProperty("Accept", Reply.MEDIA_TYPE + (colour ? Reply.COLOURED : ""));
        if (credentials != null) {
            connection.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        if (post) {
            connection.setDoOutput(true);
            try (OutputStream body = connection.getOutputStream()) {
                body.write(form.getBytes(UTF_8));
            }
        }
        int status = connection.getResponseCode();
        if (!requireNonNullElse(connection.getContentType(), "").startsWith(Reply.MEDIA_TYPE)) {
            connection.disconnect();
            return new Answer(status, Map.of());
        }
        return new Answer(status, fields(status < 400 ? connection.getInputStream() : connection.getErrorStream()));
    }

    /** Reads a flat object. The parser fails if the input ends before the object does. */
    private static Map<String, String> fields(@Nullable InputStream body) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser json = JSON.createParser(requireNonNullElse(body, InputStream.nullInputStream()))) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                while (json.nextValue() != JsonToken.END_OBJECT) {
                    fields.put(json.currentName(), json.getText());
                    json.skipChildren();
                }
            }
        }
        return fields;
    }

    private Reply reply(Answer answer) throws IOException {
        String exit = answer.fields().getOrDefault("exit", "");
        String out = answer.fields().get("out");
        if (answer.status() == 200 && exit.matches("\\d") && out != null) {
            return new Reply(
                    Integer.parseInt(exit),
                    TerminalText.safeLines(out),
                    answer.fields().get("waitsFor"));
        }
        String error = answer.fields().get("error");
        if (error != null && answer.status() == 400) {
            throw new BadSetting(error);
        }
        if (error != null) {
            throw new IOException(error);
        }
        throw failure(
                switch (answer.status()) {
                    case 401 -> credentials == null ? "it wants a password; give --password-file" : "wrong password";
                    case 403 -> "HTTP 403; serve may need --allow-host " + server.getHost();
                    default -> "HTTP " + answer.status() + ", and not an answer of muster serve";
                });
    }

    private IOException failure(String why) {
        return new IOException("cannot ask " + server + ": " + why);
    }
}
