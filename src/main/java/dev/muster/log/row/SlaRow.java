package dev.muster.log.row;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One service group's figures for one UTC day. Its times are decimals, so that days add up exactly.
 *
 * @param closed whether the day is over, so that the row will not change again
 * @param wantedSeconds like {@code missingSeconds}, a sum over instances
 * @param secondsToServe a histogram: the upper bound of a bucket to its number of tasks
 * @param labels those that the settings give the group's {@code availability} alert; null if 0.2.0 measured it
 */
@RecordBuilder
public record SlaRow(
        String namespace,
        String job,
        String group,
        LocalDate day,
        boolean closed,
        BigDecimal measuredSeconds,
        BigDecimal downSeconds,
        BigDecimal startingSeconds,
        BigDecimal maintenanceSeconds,
        BigDecimal overBudgetSeconds,
        BigDecimal outageSeconds,
        BigDecimal wantedSeconds,
        Map<String, BigDecimal> missingSeconds,
        int incidents,
        Map<Long, Integer> secondsToServe,
        double objective,
        @Nullable Map<String, String> labels)
        implements Row {

    /** Releases up to 0.2.0 wrote none of these. The greater sum is the least that the downtime can have been. */
    public SlaRow {
        downSeconds = requireNonNullElseGet(downSeconds, () -> overBudgetSeconds.max(outageSeconds));
        startingSeconds = requireNonNullElse(startingSeconds, BigDecimal.ZERO);
        maintenanceSeconds = requireNonNullElse(maintenanceSeconds, BigDecimal.ZERO);
    }

    @Override
    public List<?> identity() {
        return List.of(namespace, job, group, day);
    }
}
