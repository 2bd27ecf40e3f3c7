package dev.muster.cron;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads a time zone's name as Go's {@code time.LoadLocation} does, which opens the file of that name in the tz database. */
final class TimeZones {
    /** The names that Java 17 lacks, and zones that keep the same time today. */
    private static final Map<String, String> ALIASES = Map.of(
            "EST", "-05:00",
            "MST", "-07:00",
            "HST", "-10:00",
            "ROC", "Asia/Taipei",
            "Factory", "UTC",
            "posixrules", "America/New_York",
            "America/Coyhaique", "America/Punta_Arenas");

    /** These mean the zone of the scheduler's own machine, which no update names. */
    private static final Set<String> LOCAL = Set.of("Local", "localtime");

    private TimeZones() {}

    /**
     * The zones that a name may stand for: one, or for the scheduler's local zone all.
     *
     * @throws DateTimeException if there is no such name
     */
    static List<ZoneRules> candidates(String name) {
        if (LOCAL.contains(name)) {
            return All.DISTINCT;
        }
        // The database's folders posix and right repeat each zone.
        String plain = name.replaceFirst("^(posix|right)/", "");
        return List.of(ZoneId.of(plain, ALIASES).getRules());
    }

    /** A holder, so that all zones are loaded only when they are needed. */
    private static final class All {
        /** One zone for each pair of standard offset and recurring daylight saving rules. */
        static final List<ZoneRules> DISTINCT = List.copyOf(new TreeSet<>(ZoneId.getAvailableZoneIds())
                .stream()
                        .map(id -> ZoneId.of(id).getRules())
                        .collect(Collectors.toMap(
                                rules -> List.of(rules.getStandardOffset(Instant.MAX), rules.getTransitionRules()),
                                rules -> rules,
                                (first, same) -> first))
                        .values());
    }
}
