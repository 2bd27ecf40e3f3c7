package dev.muster.view.web;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of a request. */
record Query(Map<String, String> values) {
    /** Decoding cannot fail: the server rejects a URI with a malformed escape. */
    static Query of(URI uri) {
        return of(parse(uri.getRawQuery()));
    }

    /** Of a repeated name it keeps the first value. */
    static Query of(List<Map.Entry<String, String>> parameters) {
        return new Query(parameters.stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, later) -> first)));
    }

    /**
     * Decodes a query string or a form. A name without {@code =} has the empty value.
     *
     * @throws IllegalArgumentException for a malformed escape
     */
    static List<Map.Entry<String, String>> parse(@Nullable String form) {
        return Stream.of(requireNonNullElse(form, "").split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .map(sides -> Map.entry(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : ""))
                .toList();
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    String text(String name) {
        return values.getOrDefault(name, "");
    }

    /** The page of the list that the parameter of that name asks for, or else the first. */
    <T> Slice<T> slice(String name, List<T> all, int size) {
        int page = text(name).matches("\\d{1,6}") ? Integer.parseInt(text(name)) : 0;
        // Clamp to the last page: the list may have shrunk since the browser asked for it.
        int from = Math.min(page, Math.max(0, all.size() - 1) / size) * size;
        return new Slice<>(all.subList(from, Math.min(all.size(), from + size)), from, size, all.size());
    }

    /** One page of a list, which bounds the size of a response. */
    record Slice<T>(List<T> items, int from, int size, int total) {
        /** The same page with one more item at its end, unless it is there already. */
        Slice<T> keeping(Optional<T> item) {
            return with(Stream.concat(items.stream(), item.stream().filter(each -> !items.contains(each)))
                    .toList());
        }

        Slice<T> sorted(Comparator<T> order) {
            return with(items.stream().sorted(order).toList());
        }

        private <R> Slice<R> with(List<R> others) {
            return new Slice<>(others, from, size, total);
        }

        <R> Slice<R> map(Function<T, R> change) {
            return with(items.stream().map(change).toList());
        }
    }
}
