package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Durations;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Days;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.view.OutputAccess;
import dev.muster.view.sla.Selection;
import dev.muster.view.sla.SlaReport;
import dev.muster.view.terminal.ReportCsv;
import dev.muster.view.terminal.ReportText;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Adds up each service's uptime and error budget over whole UTC days.",
        footer = {
            "  muster report --from out",
            "  muster report --from out default/api --since 7d",
            "  muster report --from out --label team=payments --exclude sandbox",
            "  muster report --from out --since 2026-03-01 --until 2026-04-01 --csv"
        })
final class ReportCommand extends ReaderCommand {
    @Mixin
    private JobArgument subject;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Only this namespace. Repeat it for several.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "Only the groups whose availability alert had this label at the end of any day of the period."
                    + " Repeat it to require several.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "JOB",
            description = "Leave out the job with this whole id or name. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "DATE|DURATION",
            description = "The first day, or how far back from the end, rounded up to days (default: 30d).")
    private String since = Days.DEFAULT_COUNT + "d";

    @Option(
            names = "--until",
            paramLabel = "DATE",
            description = "The day after the last (default: the report ends with the last day of the data).")
    private @Nullable String until;

    @Option(
            names = "--csv",
            description = "Print a line of comma-separated values for each group, with the fields of --json and no"
                    + " total. A name that a spreadsheet might not keep as text gets a ' in front.")
    private boolean csv;

    @Mixin
    private ScreenOptions format;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    ScreenOptions format() {
        return format;
    }

    @Override
    void validate() {
        if (csv && format.json) {
            throw new BadSetting("give only one of --csv and --json");
        }
    }

    @Override
    Duration patience() {
        return SCAN_PATIENCE;
    }

    @Override
    Reply answer(OutputAccess output, boolean colour) throws IOException {
        Selection selection = new Selection(
                subject.job,
                namespaces,
                labels.stream().map(ReportCommand::label).toList(),
                excluded);
        Snapshot current = output.read(Set.of(StreamName.JOB_STATS), staleAfter.limit());
        Instant now = Instant.now();
        SlaTable table = output.sla(days(current.endOfData(now)));
        String doubt = table.doubt();
        if (doubt != null) {
            // Fail rather than report on incomplete data, which could omit an outage.
            throw new IOException(doubt);
        }
        Snapshot snapshot = output.settings().cluster() == null ? current.including(table.clusters()) : current;
        for (Cluster cluster : snapshot.clusters()) {
            String omission = cluster.omission(StreamName.SLA_STATS);
            if (omission != null) {
                throw new IOException("there is no report on cluster " + cluster.name() + ": " + omission);
            }
        }
        SlaReport report = SlaReport.of(snapshot, table, selection, now);
        return printed(colour, screen -> {
            if (csv) {
                ReportCsv.print(report, screen);
            } else {
                format.print(screen, report, () -> ReportText.print(report, selection, snapshot, screen));
            }
        });
    }

    private Days days(LocalDate endOfData) {
        LocalDate end = until == null ? endOfData : date("--until", until);
        Days days;
        if (since.contains("-")) {
            days = new Days(date("--since", since), end);
        } else {
            Duration length = Durations.option("--since", since);
            // Part of a day counts as that day.
            days = Days.before(end, length.plusDays(1).minusMillis(1).toDays());
        }
        if (!days.since().isBefore(end)) {
            throw new BadSetting("--since must be before "
                    + (until == null ? end + ", where the data ends" : "--until, which is exclusive"));
        }
        return days;
    }

    private static Map.Entry<String, String> label(String text) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw new BadSetting("--label must be KEY=VALUE, such as team=payments");
        }
        return Map.entry(text.substring(0, equals), text.substring(equals + 1));
    }

    private static LocalDate date(String option, String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new BadSetting(option + " must be a date such as 2026-03-01");
        }
    }
}
