package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.config.AlertSettings;
import dev.muster.connector.http.HttpClientCache;
import dev.muster.connector.http.Tls;
import dev.muster.connector.http.TlsException;
import dev.muster.input.Fields;
import dev.muster.log.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** One Alertmanager's HTTP API. The files of its settings are read at each request, so they can be rotated. */
final class AlertmanagerApi {
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");

    private final URI url;
    private final AlertSettings settings;
    private final Duration timeout;
    private final HttpClientCache clients;

    AlertmanagerApi(URI url, AlertSettings settings, Duration timeout) {
        this.url = url;
        this.settings = settings;
        this.timeout = timeout;
        this.clients = new HttpClientCache(timeout);
    }

    URI url() {
        return url;
    }

    /** Sends alerts, and returns within the timeout whatever the server does. */
    Reply post(List<Alert> alerts) throws InterruptedException {
        return exchange(
                "alerts",
                request -> request.header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(Json.write(alerts))),
                HttpResponse.BodyHandlers.discarding(),
                unused -> {});
    }

    /** Lists every Muster's firing alerts, silenced and inhibited ones too. Only an acceptance calls the reader. */
    Reply list(Consumer<List<HeldAlert>> reader) throws InterruptedException {
        return exchange(
                "alerts?filter=" + URLEncoder.encode("alertname=~\"Muster.+\"", StandardCharsets.UTF_8),
                HttpRequest.Builder::GET,
                HttpResponse.BodyHandlers.ofByteArray(),
                body -> reader.accept(List.of(Json.read(body, HeldAlert[].class))));
    }

    /** Lists all silences, expired ones too. Only an acceptance calls the reader. */
    Reply silences(Consumer<List<Fields>> reader) throws InterruptedException {
        return exchange(
                "silences",
                HttpRequest.Builder::GET,
                HttpResponse.BodyHandlers.ofByteArray(),
                body -> reader.accept(Fields.of(Json.parse(body)).items()));
    }

    private <T> Reply exchange(
            String path,
            UnaryOperator<HttpRequest.Builder> method,
            HttpResponse.BodyHandler<T> body,
            Consumer<T> reader)
            throws InterruptedException {
        try {
            HttpRequest.Builder request = method.apply(HttpRequest.newBuilder(URI.create(url + "/api/v2/" + path)));
            authorization().ifPresent(value -> request.header("Authorization", value));
            Tls tls = settings.caCert() == null ? null : Tls.trusting(read("alerts.caCert", settings.caCert()));
            return await(clients.get(tls).sendAsync(request.build(), body), reader);
        } catch (UnusableFile e) {
            return Reply.unavailable(requireNonNull(e.getMessage()));
        } catch (TlsException e) {
            return Reply.unavailable("alerts.caCert holds no PEM certificate");
        } catch (RuntimeException e) {
            // An exception would end the sender's thread, and no alert would be sent again.
            return Reply.unavailable(describe(e));
        }
    }

    /** A request's own timeout would not cover a response that stops after its headers. */
    private <T> Reply await(Future<HttpResponse<T>> response, Consumer<T> reader) throws InterruptedException {
        try {
            HttpResponse<T> answer = response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            Reply reply = Reply.of(answer.statusCode());
            if (reply.kind() == Reply.Kind.ACCEPTED) {
                reader.accept(answer.body());
            }
            return reply;
        } catch (TimeoutException e) {
            return Reply.unavailable("it does not answer within " + timeout.toSeconds() + "s");
        } catch (ExecutionException e) {
            return Reply.unavailable(describe(requireNonNullElse(e.getCause(), e)));
        } finally {
            response.cancel(true);
        }
    }

    /** Leaves out the failure's message, which can quote a header or the server. */
    private static String describe(Throwable failure) {
        if (failure instanceof ConnectException) {
            return "no connection can be made";
        }
        if (failure instanceof SSLException) {
            return "TLS fails, so check the URL's scheme and host, and alerts.caCert";
        }
        return "the request fails with " + failure.getClass().getSimpleName();
    }

    /** The value of the {@code Authorization} header. */
    private Optional<String> authorization() throws UnusableFile {
        if (settings.tokenFile() != null) {
            String token = read("alerts.tokenFile", settings.tokenFile());
            if (!TOKEN.matcher(token).matches()) {
                throw new UnusableFile("alerts.tokenFile must hold one token and nothing else");
            }
            return Optional.of("Bearer " + token);
        }
        if (settings.passwordFile() != null) {
            String pair = settings.username() + ":" + read("alerts.passwordFile", settings.passwordFile());
            return Optional.of("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8)));
        }
        return Optional.empty();
    }

    /** A file's text, without the byte order mark and the line end that an editor adds. */
    private static String read(String setting, String file) throws UnusableFile {
        try {
            return Files.readString(Path.of(file)).replace("\uFEFF", "").strip();
        } catch (IOException | InvalidPathException e) {
            throw new UnusableFile(setting + " (" + file + ") cannot be read as text");
        }
    }

    /** Its message names the setting, and never quotes the file. */
    private static final class UnusableFile extends Exception {
        private static final long serialVersionUID = 1L;

        UnusableFile(String message) {
            super(message);
        }
    }
}
