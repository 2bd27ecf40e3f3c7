package dev.muster.view;

import dev.muster.log.row.SlaRowBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;

/** Rows of {@code sla-stats} for tests. */
public final class SlaDays {
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400);

    private SlaDays() {}

    /** A day that was measured whole, of a group with one instance. */
    public static SlaRowBuilder day(String job, String day, double overBudgetSeconds) {
        return SlaRowBuilder.builder()
                .namespace("default")
                .job(job)
                .group("main")
                .day(LocalDate.parse(day))
                .closed(true)
                .measuredSeconds(DAY)
                .overBudgetSeconds(BigDecimal.valueOf(overBudgetSeconds))
                .outageSeconds(BigDecimal.ZERO)
                .wantedSeconds(DAY)
                .missingSeconds(Map.of())
                .secondsToServe(Map.of())
                .objective(0.999);
    }
}
