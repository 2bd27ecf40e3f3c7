package dev.muster.cron;

import dev.muster.state.cluster.Schedule;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times at which a schedule launches, as Nomad reads its cron expressions. */
public final class Launches {
    /** The time of a launch that never comes. */
    public static final long NONE = Long.MAX_VALUE;

    private final List<Expression> expressions;
    private final List<ZoneRules> zones;

    private Launches(List<Expression> expressions, List<ZoneRules> zones) {
        this.expressions = expressions;
        this.zones = zones;
    }

    /**
     * Parses a schedule.
     *
     * @throws IllegalArgumentException if an expression or the time zone cannot be read
     */
    public static Launches of(Schedule schedule) {
        try {
            return new Launches(
                    schedule.crons().stream()
                            .flatMap(cron -> NomadDialect.toQuartz(cron).stream())
                            .map(Expression::parse)
                            .toList(),
                    TimeZones.candidates(schedule.timeZone()));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Whether the time zone is known. If not, {@link #after} gives the latest time that any zone would. */
    public boolean exact() {
        return zones.size() == 1;
    }

    /** The first launch strictly after a time. */
    public long after(long millis) {
        return millis == NONE
                ? NONE
                : zones.stream().mapToLong(zone -> after(millis, zone)).max().orElseThrow();
    }

    /**
     * Nomad launches whenever the local clock shows a matching time: never in
     * an hour that daylight saving skips, and twice in one that it repeats. So each interval between two zone
     * transitions is searched with its fixed offset.
     */
    private long after(long millis, ZoneRules zone) {
        Instant from = Instant.ofEpochSecond(Math.floorDiv(millis, 1000) + 1);
        while (true) {
            Instant launch = first(from, zone.getOffset(from));
            ZoneOffsetTransition change = zone.nextTransition(from);
            if (launch == null) {
                return NONE;
            }
            if (change == null || launch.isBefore(change.getInstant())) {
                return launch.toEpochMilli();
            }
            from = change.getInstant();
        }
    }

    private @Nullable Instant first(Instant from, ZoneOffset offset) {
        ZonedDateTime before = from.minusSeconds(1).atZone(offset);
        return expressions.stream()
                .flatMap(expression -> expression.next(before).stream())
                .map(ZonedDateTime::toInstant)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
