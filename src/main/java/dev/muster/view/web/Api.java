package dev.muster.view.web;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.muster.config.BadSetting;
import dev.muster.log.Json;
import dev.muster.view.OutputAccess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** The routes under {@code /api/v1/}. Each runs the command of its name, and answers 200 whatever the verdict. */
final class Api {
    static final String PATH = "/api/v1/";
    static final String INTERRUPTED = "serve is stopping, or has too many requests";

    /** Enough to name 50,000 nodes by their ids. */
    private static final int MAX_FORM_BYTES = 4 << 20;

    /** A scan can need as much memory as the server itself, which may share its heap with the job. */
    private static final int MAX_SCANS = 2;

    private final Commands commands;
    private final BackgroundReader reader;
    private final Semaphore scans = new Semaphore(MAX_SCANS, true);
    private final Semaphore searches = new Semaphore(MAX_SCANS, true);

    Api(Commands commands, BackgroundReader reader) {
        this.commands = commands;
        this.reader = reader;
    }

    Response answer(HttpExchange request) {
        String name = request.getRequestURI().getPath().substring(PATH.length());
        String accept = requireNonNullElse(request.getRequestHeaders().getFirst("Accept"), "");
        boolean whole = accept.startsWith(Reply.MEDIA_TYPE);
        String type = whole ? Reply.MEDIA_TYPE : "application/json";
        if (!commands.names().contains(name)) {
            return error(404, type, "no such route; there are " + String.join(", ", new TreeSet<>(commands.names())));
        }
        try {
            List<Map.Entry<String, String>> parameters = parameters(request);
            Query query = Query.of(parameters);
            if (isSet(query, "claim") && !mayClaim(request)) {
                return error(403, type, "a claim is not taken from a browser or by HEAD; POST it from a script");
            }
            OutputAccess output = new ServedAccess(reader, query.values().get("cluster"), scans, searches);
            if (whole) {
                Reply reply = commands.run(name, parameters, output, accept.endsWith(Reply.COLOURED));
                return new Response(200, type, Json.bytes(reply));
            }
            if (isSet(query, "csv")) {
                type = "text/csv";
            } else if (!query.values().containsKey("json")) {
                parameters.add(Map.entry("json", "true"));
            } else if (!isSet(query, "json")) {
                type = "text/plain";
            }
            return Response.text(
                    200, type, commands.run(name, parameters, output, false).out());
        } catch (BadSetting e) {
            return error(400, type, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return error(503, type, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return error(503, type, INTERRUPTED);
        } catch (RuntimeException e) {
            return error(500, type, "serve failed: " + e);
        }
    }

    /** Those of the URL, and then those of a posted form. */
    private static List<Map.Entry<String, String>> parameters(HttpExchange request) throws IOException {
        List<Map.Entry<String, String>> parameters =
                new ArrayList<>(Query.parse(request.getRequestURI().getRawQuery()));
        byte[] form = request.getRequestBody().readNBytes(MAX_FORM_BYTES + 1);
        if (form.length > MAX_FORM_BYTES) {
            throw new BadSetting("the request's body is too long");
        }
        try {
            parameters.addAll(Query.parse(new String(form, StandardCharsets.UTF_8).strip()));
        } catch (IllegalArgumentException e) {
            throw new BadSetting("the request's body must be a URL-encoded form");
        }
        return parameters;
    }

    private static boolean isSet(Query query, String flag) {
        return !query.values().getOrDefault(flag, "false").equals("false");
    }

    /**
     * Guards against cross-site request forgery and prefetching. Over plain HTTP a browser's GET may show only in its
     * user agent, but its POST always has an {@code Origin}. So a script that poses as a browser can still post.
     */
    private static boolean mayClaim(HttpExchange request) {
        Headers headers = request.getRequestHeaders();
        boolean browser = Stream.of("Origin", "Referer", "Sec-Fetch-Site", "Sec-Purpose", "Purpose")
                .anyMatch(headers::containsKey);
        return !browser
                && switch (request.getRequestMethod()) {
                    case "POST" -> true;
                    case "GET" ->
                        !requireNonNullElse(headers.getFirst("User-Agent"), "").startsWith("Mozilla/");
                    default -> false;
                };
    }

    private static Response error(int status, String type, String message) {
        return Response.text(
                status,
                type.equals(Reply.MEDIA_TYPE) ? type : "application/json",
                Json.write(Map.of("error", message)) + "\n");
    }
}
