package dev.muster.cron;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One cron expression in Quartz's dialect.
 *
 * @param workday N of an {@code NW} (nearest weekday) entry, or 0. Near the end of a month cron-utils fails on it or
 *     returns a Sunday, so it is given the range N-2 to N+2 and the result is filtered here
 */
record Expression(ExecutionTime times, int workday) {
    private static final Pattern WORKDAY = Pattern.compile("(\\d+)W");
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .and()
            .withMinutes()
            .and()
            .withHours()
            .and()
            .withDayOfMonth()
            .supportsL()
            .supportsW()
            .supportsLW()
            .supportsQuestionMark()
            .and()
            .withMonth()
            .and()
            .withDayOfWeek()
            .withValidRange(1, 7)
            .withMondayDoWValue(2)
            .supportsHash()
            .supportsL()
            .supportsQuestionMark()
            .and()
            .withYear()
            .withValidRange(1970, 2099)
            .and()
            .instance());

    static Expression parse(String cron) {
        Matcher nearest = WORKDAY.matcher(cron);
        int day = nearest.find() ? Integer.parseInt(nearest.group(1)) : 0;
        String neighbours = Math.max(1, day - 2) + "-" + Math.min(31, day + 2);
        return new Expression(ExecutionTime.forCron(PARSER.parse(nearest.replaceFirst(neighbours))), day);
    }

    Optional<ZonedDateTime> next(ZonedDateTime after) {
        Optional<ZonedDateTime> next = times.nextExecution(after);
        while (workday > 0 && next.isPresent() && !isNearestWorkday(next.get().toLocalDate())) {
            next = times.nextExecution(next.get().with(LocalTime.of(23, 59, 59)));
        }
        return next;
    }

    private boolean isNearestWorkday(LocalDate date) {
        if (workday > date.lengthOfMonth()) {
            return false;
        }
        int shift = switch (date.withDayOfMonth(workday).getDayOfWeek()) {
            case SATURDAY -> workday == 1 ? 2 : -1;
            case SUNDAY -> workday == date.lengthOfMonth() ? -2 : 1;
            default -> 0;
        };
        return date.getDayOfMonth() == workday + shift;
    }
}
