package dev.muster.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.update.SchedulerText;
import dev.muster.state.Labels;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value together with its path in the line. Each accessor returns the value in the wanted type or throws a
 * {@link BadInput} that names the path. JSON's null counts as absent. Numbers and booleans may be in quotes, and names
 * may be numbers.
 */
public final class Fields {
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,30}(\\.\\d{1,30})?([eE][+-]?\\d{1,3})?");

    /** Stands for a map's key in a reject. The key is input, and a reject never quotes input. */
    private static final String ANY_KEY = "*";

    private final JsonNode node;
    private final @Nullable Fields parent;

    /** The field's name or the item's index; at the root, the projection that was parsed. */
    private final Object step;

    private final @Nullable FutureTime future;

    private Fields(JsonNode node, @Nullable Fields parent, Object step, @Nullable FutureTime future) {
        this.future = future;
        this.node = node;
        this.parent = parent;
        this.step = step;
    }

    public static Fields of(JsonNode root) {
        return new Fields(root, null, Projection.WHOLE, null);
    }

    /** Parses what the projection keeps of one value in UTF-8. Blank text gives an absent value. */
    public static Fields parse(byte[] text, Projection projection) {
        return parse(text, 0, text.length, projection);
    }

    static Fields parse(byte[] text, int from, int length, Projection projection) {
        return new Fields(TreeReader.read(text, from, length, projection), null, projection, null);
    }

    /** A view of this value whose time accessors replace future timestamps. */
    public Fields correcting(FutureTime future) {
        return new Fields(node, parent, step, future);
    }

    /** A field of this object. Every field of an absent object is absent. */
    public Fields get(String name) {
        assert projection().field(name) != null : "The projection lacks " + name;
        if (node instanceof ObjectNode object) {
            return new Fields(object.path(name), this, name, future);
        }
        if (present()) {
            throw mustBe("a JSON object");
        }
        return new Fields(node, this, name, future);
    }

    public boolean present() {
        return !(node instanceof MissingNode || node instanceof NullNode);
    }

    /** The raw value, for fields that have several spellings. */
    public JsonNode json() {
        return node;
    }

    /** Reads the value if it is present: {@code field.orNull(Fields::text)}. */
    public <T> @Nullable T orNull(Function<Fields, T> read) {
        return present() ? read.apply(this) : null;
    }

    /** A string of at most {@link Limits#NAME_CHARS}. A whole number is accepted and converted. */
    public String text() {
        String text = node.textValue();
        if (text != null) {
            return within(text, Limits.NAME_CHARS);
        }
        if (node.isIntegralNumber()) {
            return node.asText();
        }
        // Spreadsheets and data frames write the id 7 as 7.0. From 1e15 on a float may have lost digits.
        if (node.canConvertToExactIntegral() && Math.abs(node.doubleValue()) < 1e15) {
            return Long.toString(node.longValue());
        }
        throw mustBe("a string");
    }

    public String text(String fallback) {
        return present() ? text() : fallback;
    }

    /** A name that identifies something, and so cannot be empty. */
    public String id() {
        String id = text();
        if (id.isEmpty()) {
            throw mustBe("a string that is not empty");
        }
        return id;
    }

    /** The name, or null if it is absent or empty. */
    public @Nullable String nonEmpty() {
        String text = text("");
        return text.isEmpty() ? null : text;
    }

    /** A constraint's operand: a string, number or boolean as it was written. Empty if it is absent. */
    public String operand() {
        if (node.isContainerNode()) {
            throw mustBe("a string");
        }
        return within(prose(), Limits.TEXT_CHARS);
    }

    /** Text without a length limit, so only for matching and never for storing. Empty if it is absent. */
    public String prose() {
        return present() ? node.asText() : "";
    }

    /** A message, redacted and truncated by {@link SchedulerText#message}. */
    public @Nullable String message() {
        return SchedulerText.message(prose());
    }

    /** For a field that takes words and whole numbers: the word, or the number's plain digits. Empty if it is absent. */
    public String token() {
        JsonNode number = unquoted();
        return isWhole(number) ? Long.toString(number.longValue()) : prose().strip();
    }

    /** The text, stripped and in lower case. Empty if it is absent. */
    public String word() {
        return text("").strip().toLowerCase(Locale.ROOT);
    }

    /** Whether it is this word, in any letter case. */
    public boolean is(String word) {
        return text("").strip().equalsIgnoreCase(word);
    }

    private String within(String text, int max) {
        if (text.length() > max) {
            throw mustBe("at most " + max + " characters long");
        }
        return text;
    }

    public boolean bool() {
        if (node.isBoolean()) {
            return node.booleanValue();
        }
        if (node.isTextual() && (is("true") || is("false"))) {
            return is("true");
        }
        throw mustBe("true or false");
    }

    public boolean bool(boolean fallback) {
        return present() ? bool() : fallback;
    }

    public long whole() {
        JsonNode number = unquoted();
        if (!isWhole(number)) {
            throw mustBe("a whole number");
        }
        return number.longValue();
    }

    public long whole(long fallback) {
        return present() ? whole() : fallback;
    }

    public int between(int min, int max) {
        long value = whole();
        if (value < min || value > max) {
            throw mustBe("between " + min + " and " + max);
        }
        return (int) value;
    }

    /** A whole number from 0 up. */
    public int count() {
        return between(0, Integer.MAX_VALUE);
    }

    public int count(int fallback) {
        return present() ? count() : fallback;
    }

    public double real() {
        JsonNode number = unquoted();
        if (!number.isNumber() || !Double.isFinite(number.doubleValue())) {
            throw mustBe("a number");
        }
        return number.doubleValue();
    }

    private static boolean isWhole(JsonNode number) {
        return number.canConvertToExactIntegral() && number.canConvertToLong();
    }

    /** The number that a string spells, or else the value as it is. */
    private JsonNode unquoted() {
        String text = node.textValue();
        return text != null && NUMBER.matcher(text.strip()).matches()
                ? DecimalNode.valueOf(new BigDecimal(text.strip()))
                : node;
    }

    /** An RFC 3339 time or epoch milliseconds. */
    public Instant time() {
        String text = node.textValue();
        JsonNode millis = text != null && text.indexOf(':') > 0 ? node : unquoted();
        return corrected(millis.isNumber() ? Times.ofMillis(this, millis.doubleValue()) : Times.ofText(this, prose()));
    }

    /** A time in epoch nanoseconds; null if it is absent, 0 or less, which all mean never. */
    public @Nullable Instant nanos() {
        Instant time = Times.ofNanos(this, whole(0));
        return time == null ? null : corrected(time);
    }

    /** A time in epoch seconds, plus a fraction in nanoseconds. */
    public Instant seconds(int nanos) {
        return corrected(Times.ofSeconds(this, whole()).plusNanos(nanos));
    }

    private Instant corrected(Instant time) {
        return future == null ? time : future.correct(time);
    }

    /** The constant that this string spells. */
    public <E extends Enum<E>> E oneOf(Class<E> type) {
        E constant = EnumNames.find(type, prose());
        if (constant == null) {
            throw mustBe("one of " + Labels.all(type));
        }
        return constant;
    }

    /** The same, but an unrecognized string, as a newer scheduler may send, gives {@code unknown}. */
    public <E extends Enum<E>> E oneOf(Class<E> type, E unknown) {
        return node.isTextual() ? requireNonNullElse(EnumNames.find(type, prose()), unknown) : oneOf(type);
    }

    /** The constant that this string spells, or null if it is absent or empty. */
    public <E extends Enum<E>> @Nullable E oneOfOrNull(Class<E> type) {
        return !present() || "".equals(node.textValue()) ? null : oneOf(type);
    }

    /** The same for an optional field: a bad value is rejected in {@code out} and gives null. */
    public <E extends Enum<E>> @Nullable E oneOfOrNull(Class<E> type, Decoded out) {
        try {
            return oneOfOrNull(type);
        } catch (BadInput e) {
            out.reject(e.getMessage() + " (only this field is ignored)");
            return null;
        }
    }

    /** The items of this array, however many; none if it is absent. */
    public List<Fields> items() {
        return list(Integer.MAX_VALUE, item -> item);
    }

    /** Reads the items of an array that goes into an update, and so has a limit. */
    public <T> List<T> list(Function<Fields, T> read) {
        return list(Limits.ITEMS, read);
    }

    public <T> List<T> list(int max, Function<Fields, T> read) {
        if (!present()) {
            return List.of();
        }
        if (!node.isArray()) {
            throw mustBe("a list");
        }
        if (node.size() > max) {
            throw mustBe("a list of at most " + max + " items");
        }
        List<T> items = new ArrayList<>(node.size());
        for (int i = 0; i < node.size(); i++) {
            items.add(read.apply(new Fields(node.get(i), this, i, future)));
        }
        return items;
    }

    /** The fields of this object in order; none if it is absent. */
    public Map<String, Fields> entries() {
        Map<String, Fields> entries = new LinkedHashMap<>(2 * node.size());
        forEach(entries::put);
        return entries;
    }

    /** Visits the fields of this object in order, if it is present. */
    public void forEach(BiConsumer<String, Fields> visit) {
        if (!present()) {
            return;
        }
        if (!node.isObject()) {
            throw mustBe("a JSON object");
        }
        if (node.size() > Limits.ITEMS) {
            throw mustBe("a JSON object of at most " + Limits.ITEMS + " fields");
        }
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            if (entry.getKey().length() > Limits.NAME_CHARS) {
                throw mustBe("a JSON object whose keys are at most " + Limits.NAME_CHARS + " characters long");
            }
            visit.accept(entry.getKey(), new Fields(entry.getValue(), this, ANY_KEY, future));
        }
    }

    /** The exception that rejects this value, naming its path and what was expected. */
    public BadInput mustBe(String what) {
        String place = parent == null ? "the line" : place();
        return new BadInput(place + (present() || parent == null ? " must be " : " is missing; it must be ") + what);
    }

    private String place() {
        if (parent == null) {
            return "";
        }
        String before = parent.place();
        if (step instanceof Integer) {
            return before + "[" + step + "]";
        }
        return before.isEmpty() ? step.toString() : before + "." + step;
    }

    private Projection projection() {
        if (parent == null) {
            return (Projection) step;
        }
        return step instanceof String name ? requireNonNull(parent.projection().field(name)) : parent.projection();
    }
}
