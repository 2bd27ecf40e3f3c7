package dev.muster.input;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of a time that leave no doubt, and says what is wrong with the others. */
final class Times {
    private static final String SYNTAX = "an RFC 3339 time such as 2026-03-02T10:00:00Z, or epoch milliseconds";

    /** RFC 3339, and the ways in which databases, Python and Go bend it. */
    private static final Pattern LOOSE = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9})\\d*)?)?"
                    + " ?(?:(Z|UTC|GMT)|([+-]\\d\\d(?::?\\d\\d)?)(?: [A-Z]{3,5})?)?)?",
            Pattern.CASE_INSENSITIVE);

    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");
    private static final int SECONDS_END = "2026-03-02T10:00:00".length();
    private static final int NANO_DIGITS = 9;

    private Times() {}

    static Instant ofText(Fields field, String text) {
        try {
            Instant usual = utc(text);
            return inRange(field, usual != null ? usual : loose(field, text.strip()));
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

    /** The clock counts microseconds since 1970 in 64 bits. */
    private static Instant inRange(Fields field, Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(END_OF_TIME)) {
            throw field.mustBe("a time between the years 1970 and 9999");
        }
        return time;
    }

    /** The spelling of nearly all input, read without a formatter, which costs as much as the rest of a line. */
    private static @Nullable Instant utc(String text) {
        int zone = text.length() - 1;
        int decimals = Math.max(0, zone - SECONDS_END - 1);
        if (zone < SECONDS_END
                || decimals > NANO_DIGITS
                || text.charAt(zone) != 'Z'
                || text.charAt(4) != '-'
                || text.charAt(7) != '-'
                || text.charAt(10) != 'T'
                || text.charAt(13) != ':'
                || text.charAt(16) != ':'
                || (zone > SECONDS_END && text.charAt(SECONDS_END) != '.')) {
            return null;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 2);
        int day = digits(text, 8, 2);
        int hour = digits(text, 11, 2);
        int minute = digits(text, 14, 2);
        int second = digits(text, 17, 2);
        int nanos = digits(text, SECONDS_END + 1, decimals);
        if ((year | month | day | hour | minute | second | nanos) < 0 || second == 60) {
            return null;
        }
        for (int i = decimals; i < NANO_DIGITS; i++) {
            nanos *= 10;
        }
        return LocalDateTime.of(year, month, day, hour, minute, second, nanos).toInstant(ZoneOffset.UTC);
    }

    /** Negative if any is not a digit. */
    private static int digits(String text, int from, int count) {
        int number = 0;
        for (int i = from; i < from + count; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = 10 * number + digit;
        }
        return number;
    }

    private static Instant loose(Fields field, String text) {
        Matcher parts = LOOSE.matcher(text);
        if (!parts.matches()) {
            throw field.mustBe(SYNTAX);
        }
        if (parts.group(5) == null && parts.group(6) == null) {
            throw field.mustBe(
                    "a time with a zone, but has none; end the time of day with Z for UTC, or with an offset such as +01:00");
        }
        int second = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        String decimals = requireNonNullElse(parts.group(4), "");
        return LocalDate.parse(parts.group(1))
                .atTime(digits(parts.group(2), 0, 2), digits(parts.group(2), 3, 2))
                // A leap second.
                .withSecond(second == 60 ? 59 : second)
                .withNano(Integer.parseInt(decimals + "0".repeat(NANO_DIGITS - decimals.length())))
                .toInstant(parts.group(6) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(6)));
    }
}
