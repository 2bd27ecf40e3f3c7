package dev.muster.view.web;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parameters of a request. */
record Query(Map<String, String> values) {
    /** Decoding cannot fail: the server rejects a URI with a malformed escape. */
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
}
