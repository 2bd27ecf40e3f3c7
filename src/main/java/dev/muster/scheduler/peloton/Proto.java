package dev.muster.scheduler.peloton;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.Stamp;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A protobuf value in any of its JSON spellings: field names as declared or in lower camel case, enums by name or
 * number, 64-bit numbers with or without quotes, and defaults written or left out.
 */
record Proto(Fields value) {
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    /** Keeps these fields, by their names in snake case. */
    static Projection projection(List<String> names) {
        return Projection.of(
                names.stream().flatMap(name -> Stream.of(name, camelCase(name))).toArray(String[]::new));
    }

    /** A field, by its name in snake case. */
    Proto get(String name) {
        Fields declared = value.get(name);
        if (declared.present() || name.indexOf('_') < 0) {
            return new Proto(declared);
        }
        Fields camel = value.get(camelCase(name));
        return new Proto(camel.present() ? camel : declared);
    }

    private static String camelCase(String name) {
        StringBuilder camel = new StringBuilder(name);
        for (int at = camel.indexOf("_"); at >= 0; at = camel.indexOf("_", at)) {
            camel.deleteCharAt(at).setCharAt(at, Character.toUpperCase(camel.charAt(at)));
        }
        return camel.toString();
    }

    boolean present() {
        return value.present();
    }

    List<Proto> items() {
        return value.items().stream().map(Proto::new).toList();
    }

    /** The text inside an id or a version, which are messages of one field. */
    Fields wrapped() {
        return value.get("value");
    }

    long unsigned() {
        long number = value.whole(0);
        if (number < 0) {
            throw value.mustBe("a whole number from 0 up");
        }
        return number;
    }

    int count(int max) {
        if (unsigned() > max) {
            throw value.mustBe("between 0 and " + max);
        }
        return (int) unsigned();
    }

    /** A time in RFC 3339; null for empty text. */
    @Nullable
    Instant time() {
        return value.nonEmpty() == null ? null : value.time();
    }

    /** The configuration's number, which is the first part of an entity version such as {@code 2-0-0}. */
    @Nullable
    Long configVersion() {
        String version = wrapped().nonEmpty();
        if (version == null) {
            return null;
        }
        String first = version.split("-", 2)[0];
        if (!DIGITS.matcher(first).matches()) {
            throw wrapped().mustBe("numbers joined by hyphens");
        }
        return Long.valueOf(first);
    }

    /** This revision as a stamp, which orders a pod's or job's reports. {@code arrival} replaces a missing time. */
    Stamp stamp(@Nullable Instant arrival) {
        Instant updated = get("updated_at").value.nanos();
        Instant time = updated != null ? updated : arrival;
        if (time == null) {
            throw get("updated_at").value.mustBe("a time in epoch nanoseconds");
        }
        return new Stamp(get("version").unsigned(), time);
    }

    /** A constant of an enum that lists them in the order of their numbers, without their common prefix. */
    <E extends Enum<E>> E constant(Class<E> type, String prefix) {
        return find(type, prefix).orElseThrow(() -> value.mustBe("a " + prefix + "* name or its number"));
    }

    /** The same, but an unrecognized value, as a newer Peloton may send, gives {@code unknown}. */
    <E extends Enum<E>> E constant(Class<E> type, String prefix, E unknown) {
        return find(type, prefix).orElse(unknown);
    }

    private <E extends Enum<E>> Optional<E> find(Class<E> type, String prefix) {
        E[] constants = type.getEnumConstants();
        String text = present() ? value.token() : "0";
        for (int number = 0; number < constants.length; number++) {
            if (text.equalsIgnoreCase(prefix + constants[number].name()) || text.equals(Integer.toString(number))) {
                return Optional.of(constants[number]);
            }
        }
        return Optional.empty();
    }
}
