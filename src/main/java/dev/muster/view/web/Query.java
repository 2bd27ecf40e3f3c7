package dev.muster.view.web;

import static java.util.Objects.requireNonNullElse;

import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of a request. */
record Query(Map<String, String> values) {
    /** The server has already refused a URI with a broken escape. */
    static Query of(URI uri) {
        Map<String, String> values = new HashMap<>();
        for (String pair : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                values.put(sides[0], URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
            }
        }
        return new Query(values);
    }

    String text(String name) {
        return values.getOrDefault(name, "");
    }

    /** The page of the list that the parameter of that name asks for, or else the first. */
    <T> Slice<T> slice(String name, List<T> all, int size) {
        return Slice.of(all, text(name).matches("\\d{1,6}") ? Integer.parseInt(text(name)) : 0, size);
    }

    /** Whether one of some texts holds what is searched for, in any letter case. */
    boolean finds(@Nullable String... texts) {
        String wanted = text("q").strip().toLowerCase(Locale.ROOT);
        return Arrays.stream(texts)
                .anyMatch(text -> text != null && text.toLowerCase(Locale.ROOT).contains(wanted));
    }

    boolean finds(NodeSummary node) {
        return finds(node.name(), node.node()) || names(node.kind());
    }

    boolean finds(JobSummary job) {
        return finds(job.title(), job.job()) || names(job.condition().toString());
    }

    /** Whether the search text is this state. A part does not match, or typing "o" would find every job that is ok. */
    private boolean names(String state) {
        return state.equalsIgnoreCase(text("q").strip());
    }

    boolean searches() {
        return !text("q").isBlank();
    }
}
