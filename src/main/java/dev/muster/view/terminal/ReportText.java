package dev.muster.view.terminal;

import static java.util.Objects.requireNonNull;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Rows;
import dev.muster.log.read.Snapshot;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.ClusterFreshness;
import dev.muster.view.sla.GroupFigures;
import dev.muster.view.sla.Selection;
import dev.muster.view.sla.SlaReport;
import dev.muster.view.sla.Total;
import dev.muster.view.terminal.Text.Tone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints the SLA figures for people. */
public final class ReportText {
    private static final String HEADER =
            "JOB|GROUP|UPTIME|OBJECTIVE|ERROR BUDGET|MEASURED|DOWN|MAINTENANCE|NOTHING SERVED|INCIDENTS|PLATFORM|TO SERVE p50/p95";

    private ReportText() {}

    /** The snapshot gives the jobs' names. */
    public static void print(SlaReport report, Selection selection, Snapshot snapshot, Screen screen) {
        Map<String, Rows> rows = snapshot.clusters().stream().collect(Collectors.toMap(Cluster::name, Cluster::rows));
        String days = report.since() + " to " + report.until().minusDays(1) + " (UTC)";
        for (ClusterFreshness source : report.clusters()) {
            List<GroupFigures> groups = report.groups().stream()
                    .filter(group -> group.cluster().equals(source.cluster()))
                    .toList();
            screen.freshness(source.cluster(), source.freshness());
            if (source.freshness().live()) {
                screen.line("Today's figures can be 15 minutes behind.");
            }
            if (groups.isEmpty()) {
                screen.line("Nothing was measured from " + days + selection.describe()
                        + ", or the output no longer holds those days.");
            }
            Function<GroupFigures, List<?>> cells = group -> cells(group, requireNonNull(rows.get(source.cluster())));
            screen.table(
                    "Services from " + days + selection.describe(),
                    HEADER,
                    groups.stream().filter(group -> group.neverServed() == null).toList(),
                    cells);
            screen.table(
                    "Stopped or removed without having served from " + days + ", and not in the total",
                    HEADER,
                    groups.stream().filter(group -> group.neverServed() != null).toList(),
                    cells);
        }
        if (report.total().groups() > 0) {
            print(report.total(), screen);
        }
    }

    private static void print(Total total, Screen screen) {
        screen.heading("Total of " + SummaryText.count(total.groups(), "group"));
        Double left = total.errorBudgetLeft();
        screen.line(
                total.uptime() == null ? "Neither up nor down" : percent(total.uptime(), 3) + " up",
                ", down " + duration(total.downSeconds()),
                total.maintenanceSeconds().signum() == 0
                        ? ""
                        : " and " + duration(total.maintenanceSeconds()) + " in maintenance",
                ", " + SummaryText.count(total.incidents(), "incident") + "; ",
                measured(total.measuredShare()) + " of the period was measured"
                        + (total.groups() > 1 ? ", on average." : "."));
        if (left != null) {
            screen.line((total.exceeded() > 0 ? Tone.BAD : Tone.PLAIN)
                    .of("Error budget: %s in all; %s exceeded %s."
                            .formatted(
                                    errorBudget(left, total.downSeconds(), total.errorBudgetSeconds()),
                                    total.exceeded() == 0 ? "no group" : SummaryText.count(total.exceeded(), "group"),
                                    total.exceeded() > 1 ? "their own" : "its own")));
        }
    }

    private static String measured(@Nullable Double share) {
        return share != null && share < 0.001 ? "<0.1%" : percent(share, 1);
    }

    /** A share of more than the whole says little, so what is exceeded is given as time. */
    private static String errorBudget(@Nullable Double left, BigDecimal down, BigDecimal allowed) {
        if (left == null) {
            return "-";
        }
        return left < 0 ? "exceeded by " + duration(down.subtract(allowed)) : percent(left, 0) + " left";
    }

    private static List<?> cells(GroupFigures group, Rows rows) {
        Tone tone = group.exceeded() ? Tone.BAD : Tone.PLAIN;
        Long median = group.medianSecondsToServe();
        Long slow = group.p95SecondsToServe();
        return Arrays.asList(
                rows.jobName(new JobId(group.namespace(), group.job())),
                group.group(),
                tone.of(percent(group.uptime(), 3)),
                BigDecimal.valueOf(group.objective()).movePointRight(2).toPlainString() + "%",
                tone.of(errorBudget(group.errorBudgetLeft(), group.downSeconds(), group.errorBudgetSeconds())),
                duration(group.measuredSeconds()) + " (" + measured(group.measuredShare()) + ")",
                duration(group.downSeconds()),
                duration(group.maintenanceSeconds()),
                duration(group.outageSeconds()),
                group.incidents(),
                percent(group.platformUptime(), 3),
                median == null || slow == null
                        ? null
                        : SummaryText.age(Duration.ofSeconds(median)) + "/"
                                + SummaryText.age(Duration.ofSeconds(slow)));
    }

    /** Rounds down, so that a group that was down for a moment does not read 100%. */
    private static String percent(@Nullable Double share, int decimals) {
        return share == null
                ? "-"
                : BigDecimal.valueOf(share)
                                .movePointRight(2)
                                .setScale(decimals, RoundingMode.FLOOR)
                                .toPlainString() + "%";
    }

    private static String duration(BigDecimal seconds) {
        return SummaryText.age(
                Duration.ofSeconds(seconds.setScale(0, RoundingMode.CEILING).longValue()));
    }
}
