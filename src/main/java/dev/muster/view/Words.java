package dev.muster.view;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How times, counts and states are put to people. */
public final class Words {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int MOST_LISTED = 5;

    private Words() {}

    public static String time(Instant time) {
        return TIME.format(time) + " UTC";
    }

    /** The two largest units, such as {@code 3m05s}. A negative duration is {@code 0s}. */
    public static String duration(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        if (seconds < 60) {
            return seconds + "s";
        }
        if (seconds < 3600) {
            return String.format(Locale.ROOT, "%dm%02ds", duration.toMinutes(), duration.toSecondsPart());
        }
        if (duration.toDays() == 0) {
            return String.format(Locale.ROOT, "%dh%02dm", duration.toHours(), duration.toMinutesPart());
        }
        return String.format(Locale.ROOT, "%dd%02dh", duration.toDays(), duration.toHoursPart());
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** The label of a constant. One that a newer Muster wrote is read as null. */
    public static String label(@Nullable Enum<?> constant) {
        return constant == null ? "other" : constant.toString();
    }

    /** Counts the items by kind, in the order in which the kinds first appear. */
    public static <T> Map<String, Long> tally(List<T> items, Function<T, String> kind) {
        return items.stream().collect(Collectors.groupingBy(kind, LinkedHashMap::new, Collectors.counting()));
    }

    /** The first few items, and how many more there are. */
    public static String some(Collection<String> items) {
        String first = items.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
        return items.size() > MOST_LISTED ? first + " and " + (items.size() - MOST_LISTED) + " more" : first;
    }
}
