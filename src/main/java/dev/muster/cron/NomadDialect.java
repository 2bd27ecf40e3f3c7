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

/** Translates Nomad's cron expressions to Quartz's dialect, in which cron-utils supports L, W and #. */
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
     * Quartz expressions whose union matches this one. Nomad ORs its two day fields and allows L, W and # inside lists.
     * Quartz does neither, so each list entry gets an expression of its own.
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

    /** The comma-separated entries of a day field; none if it matches every day. */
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
