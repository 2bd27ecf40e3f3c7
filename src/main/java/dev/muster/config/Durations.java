package dev.muster.config;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations such as {@code 1h30m}, in the settings and in options. */
public final class Durations {
    /** A capital M is refused, because elsewhere it means months. */
    private static final Pattern PART = Pattern.compile("\\G ?(\\d{1,9}) ?((?i:ms|s|h|d)|m)");

    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Durations() {}

    /**
     * The value of the named option.
     *
     * @throws BadSetting if it is no duration
     */
    public static Duration option(String name, String text) {
        return parse(text, problem -> new BadSetting(name + " " + problem));
    }

    static Duration parse(String text, Function<String, BadSetting> refuse) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        if (text.matches("\\d{1,9}")) {
            throw refuse.apply("must be a duration with a unit, such as %1$ss, %1$sm or %1$sh".formatted(text));
        }
        Duration sum = Duration.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            long amount = Long.parseLong(part.group(1));
            sum = sum.plus(
                    switch (part.group(2).toLowerCase(Locale.ROOT)) {
                        case "ms" -> Duration.ofMillis(amount);
                        case "s" -> Duration.ofSeconds(amount);
                        case "m" -> Duration.ofMinutes(amount);
                        case "h" -> Duration.ofHours(amount);
                        default -> Duration.ofDays(amount);
                    });
        }
        if (end == 0 || end < text.length()) {
            throw refuse.apply("must be a duration such as 500ms, 30s, 5m, 1h30m or 7d");
        }
        if (sum.compareTo(LONGEST) > 0) {
            throw refuse.apply("must be at most " + LONGEST.toDays() + "d");
        }
        return sum;
    }
}
