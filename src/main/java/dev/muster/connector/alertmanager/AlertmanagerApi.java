package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.AlertSettings;
import dev.muster.connector.http.HttpClientCache;
import dev.muster.connector.http.TlsException;
import dev.muster.log.Json;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** One Alertmanager's HTTP API. The files of its settings are read at each request, so they can be rotated. */
final class AlertmanagerApi {
    private final URI url;
    private final Credentials credentials;
    private final Duration timeout;
    private final HttpClientCache clients;

    AlertmanagerApi(URI url, AlertSettings settings, Duration timeout) {
        this.url = url;
        this.credentials = new Credentials(settings);
        this.timeout = timeout;
        this.clients = new HttpClientCache(timeout);
    }

    URI url() {
        return url;
    }

    /** Sends alerts, and returns within the timeout whatever the server does. */
    Reply post(List<Alert> alerts) throws InterruptedException {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/api/v2/alerts"))
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(Json.write(alerts)));
            credentials.authorization().ifPresent(value -> request.header("Authorization", value));
            return await(
                    clients.get(credentials.tls()).sendAsync(request.build(), HttpResponse.BodyHandlers.discarding()));
        } catch (Credentials.Unusable e) {
            return Reply.unavailable(e.reason());
        } catch (TlsException e) {
            return Reply.unavailable("alerts.caCert holds no PEM certificate");
        } catch (RuntimeException e) {
            // An exception would end the sender's thread, and no alert would be sent again.
            return Reply.unavailable(describe(e));
        }
    }

    /** A request's own timeout would not cover a response that stops after its headers. */
    private Reply await(Future<HttpResponse<Void>> response) throws InterruptedException {
        try {
            return Reply.of(
                    response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode());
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
}
