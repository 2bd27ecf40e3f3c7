package dev.muster.scheduler.nomad.live;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends authenticated requests to Nomad or Consul, and turns transport errors into readable messages. */
final class HttpApi {
    private final Product product;
    private final HttpClient client;
    private final URI url;
    private final Map<String, String> authHeaders;
    private final @Nullable String region;
    private final boolean tlsWithoutCertificate;

    HttpApi(
            Product product,
            HttpClient client,
            URI url,
            Map<String, String> authHeaders,
            @Nullable String region,
            boolean tlsWithoutCertificate) {
        this.product = product;
        this.client = client;
        this.url = url;
        this.authHeaders = authHeaders;
        this.region = region;
        this.tlsWithoutCertificate = tlsWithoutCertificate;
    }

    /** Null for that of the agent. */
    @Nullable
    String region() {
        return region;
    }

    boolean hasToken() {
        return authHeaders.containsKey(product.tokenHeader());
    }

    /** The whole answer, whatever its status. */
    HttpResponse<byte[]> get(String target, Duration limit) throws NomadException, InterruptedException {
        return send(request(target).header("Accept-Encoding", "gzip"), limit, HttpApi::body);
    }

    NomadException refusal(String needs) {
        return new NomadException(
                hasToken()
                        ? product + " refuses the token: it is unknown, has expired, or lacks " + needs
                        : "%s wants a token with %s, in %s or %s.tokenFile"
                                .formatted(product, needs, product.tokenVariable(), product.section()));
    }

    HttpRequest.Builder request(String target) {
        String regionParameter = region == null ? "" : (target.contains("?") ? "&" : "?") + "region=" + encode(region);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + target + regionParameter));
        authHeaders.forEach(request::header);
        return request;
    }

    /** Applies the time limit to the future, since {@code HttpRequest.timeout} does not cover the body. */
    <T> HttpResponse<T> send(HttpRequest.Builder request, Duration limit, HttpResponse.BodyHandler<T> body)
            throws NomadException, InterruptedException {
        Future<HttpResponse<T>> response = client.sendAsync(request.build(), body);
        try {
            return response.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new NomadException(product + " does not answer within " + limit.toSeconds() + "s");
        } catch (ExecutionException e) {
            throw new NomadException(describe(e));
        } finally {
            response.cancel(true);
        }
    }

    private String describe(ExecutionException failure) {
        // A server that needs a client certificate may send a TLS alert or just close, so both get the hint.
        String hint = tlsWithoutCertificate
                ? "; for mutual TLS set " + product.variable("CLIENT_CERT") + " and " + product.variable("CLIENT_KEY")
                : "";
        String problem = "the connection to " + product + " broke" + hint;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return product + "'s host name is not known";
            } else if (cause instanceof CertificateException) {
                return product + "'s certificate is not trusted: " + cause.getMessage();
            } else if (cause instanceof SSLException) {
                problem = "TLS with " + product + " fails: " + cause.getMessage() + hint;
            } else if (cause instanceof ConnectException || cause instanceof HttpTimeoutException) {
                problem = product + " does not accept connections";
            }
        }
        return problem;
    }

    private static BodySubscriber<byte[]> body(HttpResponse.ResponseInfo response) {
        BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
        return response.headers().allValues("Content-Encoding").contains("gzip")
                ? BodySubscribers.mapping(bytes, HttpApi::gunzip)
                : bytes;
    }

    private static byte[] gunzip(byte[] packed) {
        try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return body.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
