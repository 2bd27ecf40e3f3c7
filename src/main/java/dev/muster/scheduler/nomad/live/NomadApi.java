package dev.muster.scheduler.nomad.live;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.output.Json;
import dev.muster.state.JobId;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The calls that Muster makes. All are reads, and all but the stream and a node's stats are answered by the leader. */
final class NomadApi {
    static final String STREAM_NEEDS = "read-job in every namespace and node read";
    static final Duration QUICK = Duration.ofSeconds(10);

    private static final Duration SLOW = Duration.ofSeconds(60);
    private static final int PAGE_SIZE = 500;

    /** A proxy's error page can echo a request's headers, so only these phrases of an error are passed on. */
    private static final List<String> KNOWN_ERRORS =
            List.of("No cluster leader", "No path to region", "no servers", "HTTP request to an HTTPS server");

    private static final List<String> REFUSALS = List.of("Permission denied", "ACL token", "access denied");

    /** Asked for {@code team/plan}, Nomad would answer about the plan of {@code team}. Its routes are all words. */
    private static final Pattern ENDS_LIKE_A_ROUTE = Pattern.compile("/[a-z]+$");

    /** What a list says of a job's last change. */
    record Stub(long modifyIndex, String status) {}

    private final HttpClient client;
    private final URI url;
    private final NomadCredentials identity;
    private final boolean tlsWithoutCertificate;

    NomadApi(HttpClient client, URI url, NomadCredentials identity, boolean tlsWithoutCertificate) {
        this.tlsWithoutCertificate = tlsWithoutCertificate;
        this.client = client;
        this.url = url;
        this.identity = identity;
    }

    /** The index of the last write to a table, in any namespace. */
    long index(ListEndpoint table) throws NomadException, InterruptedException {
        String query = "?namespace=*&per_page=1&task_states=false";
        return index(get(table.path() + query, table.needs(ListEndpoint.ALL_NAMESPACES), QUICK, false));
    }

    /** Only a policy for all namespaces lets a token read one that does not exist. */
    void requireWildcard() throws NomadException, InterruptedException {
        get(
                ListEndpoint.ALLOCATIONS.path() + "?namespace=" + UUID.randomUUID(),
                "read-job in namespace \"*\"",
                QUICK,
                false);
    }

    /** Gives each entry with the index of its page. */
    void list(ListEndpoint table, String namespace, ObjLongConsumer<Fields> entries)
            throws NomadException, InterruptedException {
        String first =
                table.path() + "?namespace=" + encode(namespace) + "&per_page=" + PAGE_SIZE + table.listOptions();
        Set<String> tokens = new HashSet<>();
        String target = first;
        while (true) {
            long began = System.nanoTime();
            HttpResponse<byte[]> page = get(target, table.needs(namespace), SLOW, false);
            long tookNanos = System.nanoTime() - began;
            long index = index(page);
            json(page).items().forEach(entry -> entries.accept(entry, index));
            String token = page.headers().firstValue("X-Nomad-NextToken").orElse("");
            if (token.isEmpty()) {
                return;
            }
            if (!tokens.add(token)) {
                throw new NomadException("the pages of " + table.path() + " go in a circle");
            }
            // A job's token holds its id in UTF-8, and Java reads each byte of a header as one character.
            target = first + "&next_token=" + URLEncoder.encode(token, StandardCharsets.ISO_8859_1);
            // The slower the leader answers, the longer it is left alone.
            TimeUnit.NANOSECONDS.sleep(tookNanos);
        }
    }

    /** The whole job that a list gave this stub of. Null if it has gone since. */
    @Nullable
    Fields job(JobId id, Stub stub) throws NomadException, InterruptedException {
        String path = "/v1/job/" + encode(id.job());
        String query = "?namespace=" + encode(id.namespace());
        String needs = ListEndpoint.ALLOCATIONS.needs(id.namespace());
        if (!ENDS_LIKE_A_ROUTE.matcher(id.job()).find()) {
            return find(path + query, needs);
        }
        Fields versions = find(path + "/versions" + query, needs);
        if (versions == null || !(versions.json().path("Versions").path(0) instanceof ObjectNode newest)) {
            return versions;
        }
        // A version keeps the status that the job had when it was written.
        if (newest.path("ModifyIndex").asLong() <= stub.modifyIndex()) {
            newest.put("ModifyIndex", stub.modifyIndex()).put("Status", stub.status());
        }
        return Fields.of(newest);
    }

    @Nullable
    Fields node(String id) throws NomadException, InterruptedException {
        return find("/v1/node/" + encode(id), ListEndpoint.NODES.needs(ListEndpoint.ALL_NAMESPACES));
    }

    /** Null if the node cannot be reached. */
    @Nullable
    Fields hostStats(String node) throws NomadException, InterruptedException {
        return find("/v1/client/stats?node_id=" + encode(node), ListEndpoint.NODES.needs(ListEndpoint.ALL_NAMESPACES));
    }

    /** Opens the event stream at this index, inclusive. Without topics it would take a management token. */
    InputStream events(long index) throws NomadException, InterruptedException {
        return stream("namespace=*&topic=Job&topic=Allocation&topic=Node&topic=Deployment&index=" + index);
    }

    /** Opens a stream of nodes alone, which any token that can list nodes may read. */
    InputStream nodeEvents() throws NomadException, InterruptedException {
        return stream("topic=Node");
    }

    /** A stream that Nomad does not grant is empty. It is not compressed, as a compressor can hold lines back. */
    private InputStream stream(String query) throws NomadException, InterruptedException {
        HttpResponse<InputStream> response =
                send(request("/v1/event/stream?" + query), QUICK, HttpResponse.BodyHandlers.ofInputStream());
        int status = response.statusCode();
        if (status == 200) {
            return response.body();
        }
        new WatchedBody(response.body()).close();
        // Older versions answer with 500 where newer ones send no data.
        if (status == 500) {
            return InputStream.nullInputStream();
        }
        throw failure(status, "", STREAM_NEEDS);
    }

    NomadException refusal(String needs) {
        return new NomadException(
                identity.hasToken()
                        ? "Nomad refuses the token: it is unknown, has expired, or lacks " + needs
                        : "Nomad wants a token with " + needs + ", in NOMAD_TOKEN or nomad.tokenFile");
    }

    /** An id that no URL can hold, such as {@code ..}, gives a missing value. */
    private @Nullable Fields find(String target, String needs) throws NomadException, InterruptedException {
        HttpResponse<byte[]> response = get(target, needs, QUICK, true);
        return switch (response.statusCode()) {
            case 200 -> json(response);
            case 404 -> null;
            default -> Fields.of(MissingNode.getInstance());
        };
    }

    private HttpResponse<byte[]> get(String target, String needs, Duration limit, boolean mayBeAbsent)
            throws NomadException, InterruptedException {
        HttpResponse<byte[]> response = send(request(target).header("Accept-Encoding", "gzip"), limit, NomadApi::body);
        int status = response.statusCode();
        if (status == 200 || (mayBeAbsent && Set.of(301, 307, 400, 404, 405).contains(status))) {
            return response;
        }
        throw failure(status, new String(response.body(), StandardCharsets.UTF_8), needs);
    }

    private static BodySubscriber<byte[]> body(HttpResponse.ResponseInfo response) {
        BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
        return response.headers().allValues("Content-Encoding").contains("gzip")
                ? BodySubscribers.mapping(bytes, NomadApi::gunzip)
                : bytes;
    }

    private static byte[] gunzip(byte[] packed) {
        try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return body.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private NomadException failure(int status, String body, String needs) {
        if (status == 403 || (status == 500 && REFUSALS.stream().anyMatch(body::contains))) {
            return refusal(needs);
        }
        return new NomadException("Nomad answers with status " + status
                + KNOWN_ERRORS.stream()
                        .filter(body::contains)
                        .findFirst()
                        .map(phrase -> " (" + phrase + ")")
                        .orElse(""));
    }

    private HttpRequest.Builder request(String target) throws NomadException {
        String region = identity.region() == null
                ? ""
                : (target.contains("?") ? "&" : "?") + "region=" + encode(identity.region());
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + target + region));
        identity.sign(request);
        return request;
    }

    /** A request's own timeout would end with the headers, and a body can hang too. */
    private <T> HttpResponse<T> send(HttpRequest.Builder request, Duration limit, HttpResponse.BodyHandler<T> body)
            throws NomadException, InterruptedException {
        Future<HttpResponse<T>> response = client.sendAsync(request.build(), body);
        try {
            return response.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new NomadException("Nomad does not answer within " + limit.toSeconds() + "s");
        } catch (ExecutionException e) {
            throw new NomadException(describe(e));
        } finally {
            response.cancel(true);
        }
    }

    private String describe(ExecutionException failure) {
        // A server that misses a client certificate sends an alert or just hangs up, whichever arrives first.
        String hint = tlsWithoutCertificate ? "; for mutual TLS set NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY" : "";
        String problem = "the connection to Nomad broke" + hint;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return "Nomad's host name is not known";
            } else if (cause instanceof CertificateException) {
                return "Nomad's certificate is not trusted: " + cause.getMessage();
            } else if (cause instanceof SSLException) {
                problem = "TLS with Nomad fails: " + cause.getMessage() + hint;
            } else if (cause instanceof ConnectException || cause instanceof HttpTimeoutException) {
                problem = "Nomad does not accept connections";
            }
        }
        return problem;
    }

    private static long index(HttpResponse<byte[]> response) throws NomadException {
        String index = response.headers().firstValue("X-Nomad-Index").orElse("");
        if (!index.matches("\\d{1,18}")) {
            throw new NomadException("the server's answer has no X-Nomad-Index, so it is not Nomad's API");
        }
        return Long.parseLong(index);
    }

    private static Fields json(HttpResponse<byte[]> response) {
        Fields body = Fields.of(Json.parse(response.body()));
        if (body.json().isMissingNode()) {
            throw new BadInput("it is empty");
        }
        return body;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
