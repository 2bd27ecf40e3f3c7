package dev.muster.view.sla;

import dev.muster.log.row.SlaRow;
import dev.muster.state.cluster.Reason;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One group's days, added up. The shares are null if no time was either up or down.
 *
 * @param objective that of the last day
 * @param errorBudgetSeconds for how long the objective allows it to be down
 * @param measuredShare of a report's period; null on the page
 * @param neverServed true if a report sets it apart, as a job that came and went without serving; otherwise null
 * @param tasksTimed how many tasks the two times to serve are taken from
 */
@RecordBuilder
public record GroupFigures(
        String cluster,
        String namespace,
        String job,
        String group,
        BigDecimal measuredSeconds,
        BigDecimal downSeconds,
        BigDecimal startingSeconds,
        BigDecimal maintenanceSeconds,
        BigDecimal overBudgetSeconds,
        BigDecimal outageSeconds,
        Map<String, BigDecimal> missingSeconds,
        int incidents,
        @Nullable Double uptime,
        @Nullable Double platformUptime,
        double objective,
        BigDecimal errorBudgetSeconds,
        @Nullable Double errorBudgetLeft,
        long tasksTimed,
        @Nullable Long medianSecondsToServe,
        @Nullable Long p95SecondsToServe,
        @Nullable Double measuredShare,
        @Nullable Boolean neverServed) {

    /** Takes at least one row, and all of one group. */
    static GroupFigures of(String cluster, List<SlaRow> days) {
        SlaRow last = Collections.max(days, Comparator.comparing(SlaRow::day));
        Map<String, BigDecimal> missing = new TreeMap<>();
        SortedMap<Long, Long> timesToServe = new TreeMap<>();
        for (SlaRow day : days) {
            day.missingSeconds().forEach((cause, seconds) -> missing.merge(cause, seconds, BigDecimal::add));
            day.secondsToServe().forEach((seconds, tasks) -> timesToServe.merge(seconds, (long) tasks, Long::sum));
        }
        BigDecimal measured = sum(days, SlaRow::measuredSeconds);
        BigDecimal down = sum(days, SlaRow::downSeconds);
        BigDecimal starting = sum(days, SlaRow::startingSeconds);
        BigDecimal maintenance = sum(days, SlaRow::maintenanceSeconds);
        BigDecimal upOrDown = measured.subtract(starting).subtract(maintenance);
        BigDecimal allowed = upOrDown.multiply(BigDecimal.ONE.subtract(BigDecimal.valueOf(last.objective())));
        BigDecimal platformDown = sum(
                List.of(Reason.NODE_FAILURE, Reason.MAINTENANCE, Reason.PREEMPTION),
                cause -> missing.getOrDefault(cause.toString(), BigDecimal.ZERO));
        long tasks = timesToServe.values().stream().mapToLong(Long::longValue).sum();
        return GroupFiguresBuilder.builder()
                .cluster(cluster)
                .namespace(last.namespace())
                .job(last.job())
                .group(last.group())
                .measuredSeconds(measured)
                .downSeconds(down)
                .startingSeconds(starting)
                .maintenanceSeconds(maintenance)
                .overBudgetSeconds(sum(days, SlaRow::overBudgetSeconds))
                .outageSeconds(sum(days, SlaRow::outageSeconds))
                .missingSeconds(missing)
                .incidents(days.stream().mapToInt(SlaRow::incidents).sum())
                .uptime(shareLeft(down, upOrDown))
                .platformUptime(shareLeft(platformDown, sum(days, SlaRow::wantedSeconds)))
                .objective(last.objective())
                .errorBudgetSeconds(allowed)
                .errorBudgetLeft(shareLeft(down, allowed))
                .tasksTimed(tasks)
                .medianSecondsToServe(percentile(timesToServe, tasks, 50))
                .p95SecondsToServe(percentile(timesToServe, tasks, 95))
                .build();
    }

    BigDecimal upOrDownSeconds() {
        return measuredSeconds.subtract(startingSeconds).subtract(maintenanceSeconds);
    }

    /** Whether it was down for longer than its error budget allows. */
    public boolean exceeded() {
        return downSeconds.compareTo(errorBudgetSeconds) > 0;
    }

    static <T> BigDecimal sum(List<T> items, Function<T, BigDecimal> value) {
        return items.stream().map(value).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    static @Nullable Double shareLeft(BigDecimal spent, BigDecimal whole) {
        return whole.signum() == 0
                ? null
                : whole.subtract(spent).divide(whole, MathContext.DECIMAL64).doubleValue();
    }

    /** By the nearest rank: the least time within which so many percent of the tasks served. */
    private static @Nullable Long percentile(SortedMap<Long, Long> histogram, long total, int percent) {
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : histogram.entrySet()) {
            seen += bucket.getValue();
            if (100 * seen >= percent * total) {
                return bucket.getKey();
            }
        }
        return null;
    }
}
