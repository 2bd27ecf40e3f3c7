package dev.muster.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.state.Labels;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in the settings together with its place. Each accessor returns the value in the wanted type, or its
 * fallback if it is absent, or throws a {@link BadSetting} that names the place.
 */
final class Section {
    private static final Pattern DURATION_PART = Pattern.compile("\\G ?(\\d{1,9}) ?(ms|s|m|h|d)");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final JsonNode node;
    private final String path;
    private final UnaryOperator<String> places;

    /** Starts at the root. {@code places} turns a path into what a message calls it: a file and key, or an option. */
    Section(JsonNode root, UnaryOperator<String> places) {
        this(root, "", places);
    }

    private Section(JsonNode node, String path, UnaryOperator<String> places) {
        this.node = node;
        this.path = path;
        this.places = places;
    }

    Section get(String key) {
        return new Section(node.path(key), path.isEmpty() ? key : path + "." + key, places);
    }

    boolean present() {
        return !node.isMissingNode() && !node.isNull();
    }

    /** Refuses every key of this mapping but the given ones. */
    void allow(String... keys) {
        List<String> known = List.of(keys);
        entries().forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.bad("is not a setting; the ones here are " + String.join(", ", known));
            }
        });
    }

    Map<String, Section> entries() {
        if (present() && !node.isObject()) {
            throw bad("must be a mapping of keys to values");
        }
        Map<String, Section> entries = new LinkedHashMap<>();
        node.fieldNames().forEachRemaining(key -> entries.put(key, get(key)));
        return entries;
    }

    /** The items of a list. A single value is a list of one. */
    List<Section> items() {
        if (!node.isArray()) {
            return present() ? List.of(this) : List.of();
        }
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Section(node.get(i), path + "[" + i + "]", places))
                .toList();
    }

    String text() {
        if (!present() || !node.isValueNode() || node.asText().isEmpty()) {
            throw bad("must be a single value that is not empty");
        }
        return node.asText();
    }

    String text(String fallback) {
        return present() ? text() : fallback;
    }

    @Nullable
    String textOrNull() {
        return present() ? text() : null;
    }

    Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        entries().forEach((key, value) -> texts.put(key, value.text()));
        return texts;
    }

    boolean bool(boolean fallback) {
        if (present() && !node.isBoolean()) {
            throw bad("must be true or false");
        }
        return node.asBoolean(fallback);
    }

    int between(int least, int most, int fallback) {
        if (!present()) {
            return fallback;
        }
        if (!node.isInt() || node.intValue() < least || node.intValue() > most) {
            throw bad("must be a whole number from " + least + " to " + most);
        }
        return node.intValue();
    }

    <E extends Enum<E>> E oneOf(E fallback) {
        Class<E> type = fallback.getDeclaringClass();
        return Labels.parse(type, text(fallback.toString()))
                .orElseThrow(() -> bad("must be one of " + Labels.all(type)));
    }

    Duration duration(Duration fallback) {
        if (!present()) {
            return fallback;
        }
        String text = node.asText();
        Duration sum = Duration.ZERO;
        int end = 0;
        for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
            long amount = Long.parseLong(part.group(1));
            sum = sum.plus(
                    switch (part.group(2)) {
                        case "ms" -> Duration.ofMillis(amount);
                        case "s" -> Duration.ofSeconds(amount);
                        case "m" -> Duration.ofMinutes(amount);
                        case "h" -> Duration.ofHours(amount);
                        default -> Duration.ofDays(amount);
                    });
        }
        if (!text.equals("0") && (end == 0 || end < text.length() || sum.compareTo(LONGEST) > 0)) {
            throw bad("must be a duration such as 500ms, 30s, 5m, 1h30m or 7d");
        }
        return sum;
    }

    Duration positiveDuration(Duration fallback) {
        Duration duration = duration(fallback);
        if (duration.isZero()) {
            throw bad("must be longer than 0s");
        }
        return duration;
    }

    /** The refusal of this value. The complaint continues a sentence that starts with the place. */
    BadSetting bad(String complaint) {
        return new BadSetting(places.apply(path) + " " + complaint);
    }
}
