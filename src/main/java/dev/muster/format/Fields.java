package dev.muster.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.state.Labels;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value together with its place in the line. Each accessor returns the value in the wanted type or throws a
 * {@link BadInput} that names the place. JSON's null counts as absent.
 */
public final class Fields {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private final JsonNode node;
    private final @Nullable Fields parent;
    private final Object step;

    private Fields(JsonNode node, @Nullable Fields parent, Object step) {
        this.node = node;
        this.parent = parent;
        this.step = step;
    }

    public static Fields of(JsonNode root) {
        return new Fields(root, null, "");
    }

    /** A field of this object. Every field of an absent object is absent. */
    public Fields get(String name) {
        if (present() && !node.isObject()) {
            throw mustBe("a JSON object");
        }
        return new Fields(node.path(name), this, name);
    }

    public boolean present() {
        return !node.isMissingNode() && !node.isNull();
    }

    /** The raw value, for fields that have several spellings. */
    public JsonNode json() {
        return node;
    }

    /** Reads the value if it is present: {@code field.orNull(Fields::text)}. */
    public <T> @Nullable T orNull(Function<Fields, T> read) {
        return present() ? read.apply(this) : null;
    }

    public String text() {
        if (!node.isTextual()) {
            throw mustBe("a string");
        }
        return node.textValue();
    }

    public String text(String fallback) {
        return present() ? text() : fallback;
    }

    /** A string that identifies something, and so cannot be empty. */
    public String id() {
        if (text().isEmpty()) {
            throw mustBe("a string that is not empty");
        }
        return text();
    }

    /** The string, or null if it is absent or empty. */
    public @Nullable String nonEmpty() {
        return text("").isEmpty() ? null : text();
    }

    public boolean bool() {
        if (!node.isBoolean()) {
            throw mustBe("true or false");
        }
        return node.booleanValue();
    }

    public boolean bool(boolean fallback) {
        return present() ? bool() : fallback;
    }

    public long whole() {
        if (!node.canConvertToExactIntegral() || !node.canConvertToLong()) {
            throw mustBe("a whole number");
        }
        return node.longValue();
    }

    public long whole(long fallback) {
        return present() ? whole() : fallback;
    }

    public int between(int least, int most) {
        long value = whole();
        if (value < least || value > most) {
            throw mustBe("between " + least + " and " + most);
        }
        return (int) value;
    }

    /** A whole number from 0 up. */
    public int count() {
        return between(0, Integer.MAX_VALUE);
    }

    public double real() {
        if (!node.isNumber() || !Double.isFinite(node.doubleValue())) {
            throw mustBe("a number");
        }
        return node.doubleValue();
    }

    /** An RFC 3339 time or epoch milliseconds. */
    public Instant time() {
        try {
            return inRange(
                    node.isNumber()
                            ? Instant.ofEpochMilli(whole())
                            : OffsetDateTime.parse(node.asText().replace(' ', 'T'))
                                    .toInstant());
        } catch (DateTimeException e) {
            throw mustBe("an RFC 3339 time with a zone, or epoch milliseconds");
        }
    }

    /** Checks a time that was read from this field: the clock counts microseconds since 1970 in 64 bits. */
    public Instant inRange(Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(END_OF_TIME)) {
            throw mustBe("a time between the years 1970 and 9999");
        }
        return time;
    }

    /** The constant whose {@code toString} is this string. */
    public <E extends Enum<E>> E oneOf(Class<E> type) {
        return Labels.parse(type, node.asText()).orElseThrow(() -> mustBe("one of " + Labels.all(type)));
    }

    /** The items of this array; none if it is absent. */
    public List<Fields> items() {
        if (present() && !node.isArray()) {
            throw mustBe("a list");
        }
        List<Fields> items = new ArrayList<>(node.size());
        for (int i = 0; i < node.size(); i++) {
            items.add(new Fields(node.get(i), this, i));
        }
        return items;
    }

    public <T> List<T> list(Function<Fields, T> read) {
        return items().stream().map(read).toList();
    }

    /** The fields of this object in order; none if it is absent. Their names are input, so a place shows {@code *}. */
    public Map<String, Fields> entries() {
        if (present() && !node.isObject()) {
            throw mustBe("a JSON object");
        }
        Map<String, Fields> entries = new LinkedHashMap<>();
        node.properties().forEach(entry -> entries.put(entry.getKey(), new Fields(entry.getValue(), this, "*")));
        return entries;
    }

    /** The rejection of this value. */
    public BadInput mustBe(String what) {
        String place = parent == null ? "the line" : place();
        return new BadInput(place + (present() || parent == null ? " must be " : " is missing; it must be ") + what);
    }

    private String place() {
        String before = parent == null ? "" : parent.place();
        if (step instanceof Integer) {
            return before + "[" + step + "]";
        }
        return before.isEmpty() ? step.toString() : before + "." + step;
    }
}
