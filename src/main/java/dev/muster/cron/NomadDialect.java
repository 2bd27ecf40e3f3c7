package dev.muster.cron;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rewrites Nomad's cron expressions in Quartz's dialect, the one in which cron-utils has all of their signs. */
final class NomadDialect {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *",
            "@MONTHLY", "0 0 1 * *",
            "@WEEKLY", "0 0 * * 0",
            "@DAILY", "0 0 * * *",
            "@HOURLY", "0 * * * *");
    private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
    private static final String WEEKDAY = "([0-7]|0[0-7]|[A-Z]{3})(?:DAY|SDAY|NESDAY|RSDAY|URDAY)?";
    private static final Pattern WEEKDAY_ENTRY = Pattern.compile(WEEKDAY + "(?:-" + WEEKDAY + ")?(L|#[1-5]|/[1-7])?");

    private NomadDialect() {}

    /**
     * Expressions that together launch when this one does. Nomad takes the days that either of its two day fields names,
     * and allows every sign in a list, so each entry of these gets an expression of its own.
     */
    static List<String> toQuartz(String cron) {
        String plain = cron.strip().toUpperCase(Locale.ROOT).replace('?', '*');
        List<String> fields =
                new ArrayList<>(List.of(NICKNAMES.getOrDefault(plain, plain).split("\\s+", -1)));
        if (fields.size() < 5) {
            throw new IllegalArgumentException("It has fewer than five fields");
        }
        // Six fields end in the year; only seven begin with the second.
        if (fields.size() < 7) {
            fields.add(0, "0");
            fields.add("*");
        }
        String time = String.join(" ", fields.subList(0, 3));
        String month = fields.get(4).replaceAll("([A-Z]{3})[A-Z]+", "$1");
        List<String> days = new ArrayList<>();
        entries(fields.get(3)).forEach(day -> days.add(day + " " + month + " ?"));
        entries(fields.get(5)).forEach(day -> days.add("? " + month + " " + weekdays(day)));
        if (days.isEmpty()) {
            days.add("* " + month + " ?");
        }
        return days.stream().map(day -> time + " " + day + " " + fields.get(6)).toList();
    }

    /** The entries of a day field that restricts anything. */
    private static List<String> entries(String field) {
        List<String> entries = List.of(field.split(",", -1));
        return entries.contains("*") ? List.of() : entries;
    }

    private static String weekdays(String entry) {
        Matcher parts = WEEKDAY_ENTRY.matcher(entry.replace("*", "0"));
        if (!parts.matches()) {
            throw new IllegalArgumentException("It has no such day of the week");
        }
        int first = weekday(parts.group(1));
        String suffix = requireNonNullElse(parts.group(3), "");
        if (parts.group(2) == null && !suffix.startsWith("/")) {
            return first + suffix;
        }
        // Nomad ends a range that runs to Sunday on Saturday.
        int last = parts.group(2) == null || weekday(parts.group(2)) == 1 ? 7 : weekday(parts.group(2));
        int step = suffix.startsWith("/") ? Integer.parseInt(suffix.substring(1)) : 1;
        return IntStream.iterate(first, day -> day <= last, day -> day + step)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
    }

    /** Quartz counts from 1, for Sunday. */
    private static int weekday(String day) {
        return 1 + (WEEKDAYS.contains(day) ? WEEKDAYS.indexOf(day) : Integer.parseInt(day) % 7);
    }
}
