package dev.muster.input;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.ITU;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses times. One without a zone or in the wrong unit is rejected, with advice on how to fix it. */
public final class Times {
    private static final String SYNTAX = "an RFC 3339 time such as 2026-03-02T10:00:00Z, or epoch milliseconds";

    /** RFC 3339, and the variants that databases, Python and Go write. */
    private static final Pattern TEXT = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{0,9})\\d*)?)?"
                    + " ?(Z|UTC|GMT|([+-]\\d\\d(?::?\\d\\d)?)(?: [A-Z]{3,5})?)?)?",
            Pattern.CASE_INSENSITIVE);

    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private Times() {}

    static Instant ofText(Fields field, String text) {
        Instant strict = utc(text);
        return inRange(field, strict != null ? strict : lenient(field, text));
    }

    /** {@link #strict} for text that ends in its first Z, since ITU ignores what follows the zone. Null for other text. */
    public static @Nullable Instant utc(String text) {
        return text.indexOf('Z') == text.length() - 1 && text.indexOf('z') < 0 ? strict(text) : null;
    }

    /**
     * Parses plain RFC 3339, or gives null. Nearly every time is that, and the lenient pattern would take a third of all
     * decoding.
     */
    public static @Nullable Instant strict(String text) {
        try {
            return ITU.parseDateTime(text).toInstant();
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static Instant lenient(Fields field, String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            throw field.mustBe(SYNTAX);
        }
        if (parts.group(8) == null) {
            throw field.mustBe(
                    "a time with a zone, but has none; end the time of day with Z for UTC, or with an offset such as +01:00");
        }
        IntUnaryOperator number = group -> Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
        try {
            LocalDateTime local = LocalDateTime.of(
                    number.applyAsInt(1),
                    number.applyAsInt(2),
                    number.applyAsInt(3),
                    number.applyAsInt(4),
                    number.applyAsInt(5),
                    // java.time has no leap seconds.
                    number.applyAsInt(6) == 60 ? 59 : number.applyAsInt(6),
                    Integer.parseInt(StringUtils.rightPad(requireNonNullElse(parts.group(7), ""), 9, '0')));
            return local.toInstant(ZoneOffset.of(requireNonNullElse(parts.group(9), "Z")));
        } catch (DateTimeException e) {
            throw field.mustBe("a day and a time of day that exist");
        }
    }

    /** A wrong unit shows in the size of the number: as milliseconds it would be in early 1970, or after 2286. */
    static Instant ofMillis(Fields field, double millis) {
        if (millis >= 1e9 && millis < 1e10) {
            throw field.mustBe("in epoch milliseconds, but looks like seconds; multiply it by 1000");
        } else if (millis >= 1e15 && millis < 1e16) {
            throw field.mustBe("in epoch milliseconds, but looks like microseconds; divide it by 1000");
        } else if (millis >= 1e18 && millis < 1e19) {
            throw field.mustBe("in epoch milliseconds, but looks like nanoseconds; divide it by 1000000");
        } else if (millis < 0 || millis >= 1e13) {
            throw field.mustBe(SYNTAX + " between the years 1970 and 2286");
        }
        return Instant.ofEpochMilli((long) millis);
    }

    static @Nullable Instant ofNanos(Fields field, long nanos) {
        if (nanos >= 1e9 && nanos < 1e16) {
            throw field.mustBe(
                    "in epoch nanoseconds, but looks like a larger unit; multiply it until it has 19 digits");
        }
        return nanos <= 0 ? null : Instant.ofEpochSecond(0, nanos);
    }

    static Instant ofSeconds(Fields field, long seconds) {
        if (seconds > END_OF_TIME.getEpochSecond()) {
            throw field.mustBe("in epoch seconds, but looks like a smaller unit; divide it until it has 10 digits");
        }
        return inRange(field, Instant.ofEpochSecond(Math.max(-1, seconds)));
    }

    /** A record's {@code seq} is its time in microseconds since 1970, and must be a positive long. */
    private static Instant inRange(Fields field, Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(END_OF_TIME)) {
            throw field.mustBe("a time between the years 1970 and 9999");
        }
        return time;
    }
}
