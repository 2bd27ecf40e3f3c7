package dev.muster.scheduler.nomad.live;

import static dev.muster.scheduler.nomad.live.HttpApi.encode;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.log.Json;
import dev.muster.state.cluster.JobId;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls that Muster makes. All are reads, and the leader answers all but the stream, members, stats and checks. */
record NomadApi(HttpApi http) {
    static final String STREAM_NEEDS = "read-job in every namespace and node read";
    static final Duration QUICK = Duration.ofSeconds(10);

    private static final Duration SLOW = Duration.ofSeconds(60);
    private static final int PAGE_SIZE = 500;

    /** A proxy's error page can echo a request's headers, so only these phrases of an error are passed on. */
    private static final List<String> KNOWN_ERRORS = List.of(
            "No cluster leader",
            "No path to region",
            "No path to node",
            "no servers",
            "HTTP request to an HTTPS server");

    private static final List<String> REFUSALS = List.of("Permission denied", "ACL token", "access denied");

    /** What a cluster without ACLs, and one that is given a workload identity, say when asked about the token. */
    private static final List<String> NO_ACL_TOKEN = List.of("ACL support disabled", "ACL token not found");

    /** Asked for {@code team/plan}, Nomad would answer about the plan of {@code team}. Its routes are all words. */
    private static final Pattern ENDS_LIKE_A_ROUTE = Pattern.compile("/[a-z]+$");

    /** What a list says of a job's last change. */
    record Stub(long modifyIndex, String status) {}

    /** The index of the last write to a table, in any namespace. */
    long index(ListEndpoint table) throws NomadException, InterruptedException {
        String query = "?namespace=*&per_page=1&task_states=false";
        return index(get(table.path() + query, table.needs(ListEndpoint.ALL_NAMESPACES), QUICK, false));
    }

    /** Checks for a wildcard policy by reading a random namespace, which no other policy allows. */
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
            // Sleep for as long as the page took, to limit the load on a slow leader.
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
        // A stored version has the status from when it was written, so take the current one from the stub.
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

    /** The results of an allocation's checks, which only its node has. Null if Nomad no longer knows the allocation. */
    byte @Nullable [] checks(String namespace, String allocation, Duration limit)
            throws NomadException, InterruptedException {
        HttpResponse<byte[]> response =
                http.get("/v1/allocation/" + encode(allocation) + "/checks?namespace=" + encode(namespace), limit);
        if (response.statusCode() == 200) {
            return response.body();
        }
        String error = new String(response.body(), StandardCharsets.UTF_8);
        if (response.statusCode() == 404 && !error.contains("No path to node")) {
            return null;
        }
        throw failure(response.statusCode(), error, ListEndpoint.ALLOCATIONS.needs(namespace));
    }

    /** The watched region's servers. Any token that can list nodes may read them. */
    Members members() throws NomadException, InterruptedException {
        try {
            String needs = ListEndpoint.NODES.needs(ListEndpoint.ALL_NAMESPACES);
            return Members.read(json(get("/v1/agent/members", needs, QUICK, false)), http.region());
        } catch (BadInput e) {
            throw new NomadException("Nomad's list of servers cannot be read: " + e.getMessage());
        }
    }

    /** Null unless the token is one that expires. Any token may read itself. */
    @Nullable
    TokenLife tokenLife() throws NomadException, InterruptedException {
        if (!http.hasToken()) {
            return null;
        }
        HttpResponse<byte[]> response = http.get("/v1/acl/token/self", QUICK);
        if (response.statusCode() != 200) {
            String error = new String(response.body(), StandardCharsets.UTF_8);
            if (NO_ACL_TOKEN.stream().anyMatch(error::contains)) {
                return null;
            }
            throw failure(response.statusCode(), error, "access to /v1/acl/token/self");
        }
        try {
            Fields token = json(response);
            return token.get("ExpirationTime")
                    .orNull(expires -> new TokenLife(token.get("CreateTime").time(), expires.time()));
        } catch (BadInput e) {
            throw new NomadException("Nomad's answer about the token cannot be read");
        }
    }

    /** Opens the event stream at this index, inclusive. Without topics it would take a management token. */
    InputStream events(long index) throws NomadException, InterruptedException {
        return stream(
                "namespace=*&topic=Job&topic=Allocation&topic=Node&topic=Deployment&topic=Evaluation&index=" + index);
    }

    /** Opens a stream of nodes alone, which any token that can list nodes may read. */
    InputStream nodeEvents() throws NomadException, InterruptedException {
        return stream("topic=Node");
    }

    /** A stream that Nomad does not grant is empty. It is not compressed, as a compressor can hold lines back. */
    private InputStream stream(String query) throws NomadException, InterruptedException {
        HttpResponse<InputStream> response =
                http.send(http.request("/v1/event/stream?" + query), QUICK, HttpResponse.BodyHandlers.ofInputStream());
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
        HttpResponse<byte[]> response = http.get(target, limit);
        int status = response.statusCode();
        if (status == 200 || (mayBeAbsent && Set.of(301, 307, 400, 404, 405).contains(status))) {
            return response;
        }
        throw failure(status, new String(response.body(), StandardCharsets.UTF_8), needs);
    }

    private NomadException failure(int status, String body, String needs) {
        if (status == 403 || (status == 500 && REFUSALS.stream().anyMatch(body::contains))) {
            return http.refusal(needs);
        }
        return new NomadException("Nomad answers with status " + status
                + KNOWN_ERRORS.stream()
                        .filter(body::contains)
                        .findFirst()
                        .map(phrase -> " (" + phrase + ")")
                        .orElse(""));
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
}
