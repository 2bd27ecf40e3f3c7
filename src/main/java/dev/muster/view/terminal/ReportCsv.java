package dev.muster.view.terminal;

import dev.muster.state.cluster.Reason;
import dev.muster.view.sla.GroupFigures;
import dev.muster.view.sla.SlaReport;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the SLA figures for a spreadsheet, under the names that they have in JSON. */
public final class ReportCsv {
    /** Against CSV injection: many locales also split cells at semicolons, so a formula can start inside a name. */
    private static final Pattern FORMULA_AFTER_SEPARATOR = Pattern.compile("(?<=[;\\t\\r\\n])(?=[ \"]*[=+@-])");

    private ReportCsv() {}

    public static void print(SlaReport report, Screen screen) {
        Map<String, Function<GroupFigures, String>> columns = columns(report);
        screen.line(String.join(",", columns.keySet()));
        for (GroupFigures group : report.groups()) {
            screen.line(columns.values().stream().map(cell -> cell.apply(group)).collect(Collectors.joining(",")));
        }
    }

    private static Map<String, Function<GroupFigures, String>> columns(SlaReport report) {
        Map<String, Function<GroupFigures, String>> columns = new LinkedHashMap<>();
        columns.put("cluster", group -> text(group.cluster()));
        columns.put("namespace", group -> text(group.namespace()));
        columns.put("job", group -> text(group.job()));
        columns.put("group", group -> text(group.group()));
        columns.put("since", group -> report.since().toString());
        columns.put("until", group -> report.until().toString());
        columns.put("measuredSeconds", group -> number(group.measuredSeconds()));
        columns.put("overBudgetSeconds", group -> number(group.overBudgetSeconds()));
        columns.put("outageSeconds", group -> number(group.outageSeconds()));
        columns.put("incidents", group -> number(group.incidents()));
        columns.put("uptime", group -> number(group.uptime()));
        columns.put("platformUptime", group -> number(group.platformUptime()));
        columns.put("objective", group -> number(group.objective()));
        columns.put("errorBudgetLeft", group -> number(group.errorBudgetLeft()));
        columns.put("tasksTimed", group -> number(group.tasksTimed()));
        columns.put("medianSecondsToServe", group -> number(group.medianSecondsToServe()));
        columns.put("p95SecondsToServe", group -> number(group.p95SecondsToServe()));
        Stream.concat(Stream.of("new"), Arrays.stream(Reason.values()).map(Reason::toString))
                .forEach(cause -> columns.put(
                        "missingSeconds." + cause,
                        group -> number(group.missingSeconds().getOrDefault(cause, BigDecimal.ZERO))));
        columns.put("downSeconds", group -> number(group.downSeconds()));
        columns.put("startingSeconds", group -> number(group.startingSeconds()));
        columns.put("maintenanceSeconds", group -> number(group.maintenanceSeconds()));
        columns.put("errorBudgetSeconds", group -> number(group.errorBudgetSeconds()));
        columns.put("measuredShare", group -> number(group.measuredShare()));
        columns.put("neverServed", group -> Objects.toString(group.neverServed(), ""));
        return columns;
    }

    /** Quotes do not stop a spreadsheet from running {@code =x} or reading {@code 007} as 7. An apostrophe does. */
    private static String text(String name) {
        boolean plain = !name.isEmpty() && Character.isLetter(name.codePointAt(0)) && !name.matches("(?i)true|false");
        return '"'
                + (plain ? "" : "'")
                + FORMULA_AFTER_SEPARATOR.matcher(name).replaceAll("'").replace("\"", "\"\"")
                + '"';
    }

    private static String number(@Nullable Number value) {
        return value == null
                ? ""
                : new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
    }
}
