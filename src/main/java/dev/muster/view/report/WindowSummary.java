package dev.muster.view.report;

import dev.muster.log.read.Rows;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One maintenance window in one line. The output has a row for each of its groups, and a silence may match thousands.
 *
 * @param state {@code active}, {@code planned} or {@code ended}
 * @param groups the groups that it is for, for people
 * @param row that of the group on which it began first
 */
public record WindowSummary(String state, String groups, MaintenanceRow row) {
    private static final List<String> STATES = List.of("active", "planned", "ended");

    /** Folds rows that come the earliest first. The windows that are active at the time come first. */
    public static List<WindowSummary> of(List<MaintenanceRow> windows, Rows rows, Instant time) {
        return windows.stream()
                .collect(Collectors.groupingBy(
                        row -> Arrays.asList(row.id(), row.until(), row.causes()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new WindowSummary(state(alike.get(0), time), groups(alike, rows), alike.get(0)))
                .sorted(Comparator.comparingInt(window -> STATES.indexOf(window.state())))
                .toList();
    }

    private static String state(MaintenanceRow window, Instant time) {
        return window.covers(time) ? "active" : time.isBefore(window.from()) ? "planned" : "ended";
    }

    private static String groups(List<MaintenanceRow> alike, Rows rows) {
        List<String> causes = alike.get(0).causes();
        return SummaryText.list(alike.stream()
                        .map(row -> rows.jobName(new JobId(row.namespace(), row.job())) + " (" + row.group() + ")")
                        .toList())
                + (causes == null
                        ? ""
                        : causes.isEmpty() ? ", for no cause" : ", only for the cause " + String.join(" or ", causes));
    }
}
