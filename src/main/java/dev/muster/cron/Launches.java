package dev.muster.cron;

import dev.muster.state.cluster.Schedule;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times at which a schedule launches, as Nomad reads its cron expressions. */
public final class Launches {
    /** The time of a launch that never comes. */
    public static final long NONE = Long.MAX_VALUE;

    private final List<Expression> expressions;
    private final ZoneId zone;

    private Launches(List<Expression> expressions, ZoneId zone) {
        this.expressions = expressions;
        this.zone = zone;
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
                    ZoneId.of(schedule.timeZone()));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /**
     * The first launch strictly after a time. Nomad launches whenever the local clock shows a matching time: never in
     * an hour that daylight saving skips, and twice in one that it repeats. So each interval between two zone
     * transitions is searched with its fixed offset.
     */
    public long after(long millis) {
        if (millis == NONE) {
            return NONE;
        }
        Instant from = Instant.ofEpochSecond(Math.floorDiv(millis, 1000) + 1);
        while (true) {
            Instant launch = first(from, zone.getRules().getOffset(from));
            ZoneOffsetTransition change = zone.getRules().nextTransition(from);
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
