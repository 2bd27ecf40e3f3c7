package dev.muster.view.terminal;

import static java.util.Objects.requireNonNull;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Rows;
import dev.muster.log.read.Snapshot;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.sla.GroupFigures;
import dev.muster.view.sla.SlaReport;
import dev.muster.view.terminal.Text.Tone;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints the SLA figures for people. */
public final class ReportText {
    private static final String HEADER =
            "JOB|GROUP|UPTIME|OBJECTIVE|BUDGET LEFT|MEASURED|DOWN|NOTHING SERVED|INCIDENTS|PLATFORM|TO SERVE p50/p95";

    private ReportText() {}

    /** The snapshot gives the jobs' names. */
    public static void print(SlaReport report, Snapshot snapshot, Screen screen) {
        Map<String, Rows> rows = snapshot.clusters().stream().collect(Collectors.toMap(Cluster::name, Cluster::rows));
        String days = report.since() + " to " + report.until().minusDays(1) + " (UTC)";
        for (SlaReport.Source source : report.clusters()) {
            List<GroupFigures> groups = report.groups().stream()
                    .filter(group -> group.cluster().equals(source.cluster()))
                    .toList();
            screen.freshness(source.cluster(), source.freshness());
            if (groups.isEmpty()) {
                screen.line("Nothing was measured from " + days + ", or the output no longer holds those days.");
            }
            screen.table(
                    "Services from " + days,
                    HEADER,
                    groups,
                    group -> cells(group, requireNonNull(rows.get(source.cluster()))));
        }
    }

    private static List<?> cells(GroupFigures group, Rows rows) {
        Double left = group.errorBudgetLeft();
        Tone tone = left != null && left < 0 ? Tone.BAD : Tone.PLAIN;
        Long median = group.medianSecondsToServe();
        Long slow = group.p95SecondsToServe();
        return Arrays.asList(
                rows.jobName(new JobId(group.namespace(), group.job())),
                group.group(),
                tone.of(percent(group.uptime(), 3)),
                BigDecimal.valueOf(group.objective()).movePointRight(2).toPlainString() + "%",
                tone.of(percent(left, 0)),
                duration(group.measuredSeconds()),
                duration(group.downSeconds()),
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
