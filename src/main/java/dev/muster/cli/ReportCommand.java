package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Durations;
import dev.muster.config.Settings;
import dev.muster.local.CommandFailure;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.view.sla.Selection;
import dev.muster.view.sla.SlaReport;
import dev.muster.view.terminal.ReportCsv;
import dev.muster.view.terminal.ReportText;
import dev.muster.view.terminal.Screen;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "report",
        description = "Adds up each service's uptime and error budget over whole UTC days.",
        footer = {
            "  muster report --from out",
            "  muster report --from out default/api --since 7d",
            "  muster report --from out --label team=payments --exclude sandbox",
            "  muster report --from out --since 2026-03-01 --until 2026-04-01 --csv"
        })
final class ReportCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private ReaderOptions reader;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "One job: [NAMESPACE/]ID, its name, or the start of either.")
    private @Nullable String job;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Only this namespace. Repeat it for several.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "Only services whose alerts have this label. Repeat it to require several.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "JOB",
            description = "Leave out the job with this whole id or name. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "DATE|DURATION",
            description = "The first day, or how many days up to the end (default: 30d).")
    private String since = Days.DEFAULT_COUNT + "d";

    @Option(names = "--until", paramLabel = "DATE", description = "The day after the last (default: the data's end).")
    private @Nullable String until;

    @Option(names = "--csv", description = "Print comma-separated values, for a spreadsheet.")
    private boolean csv;

    @Option(names = "--json", description = "Print one JSON object, for scripts.")
    private boolean json;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    public Integer call() {
        if (csv && json) {
            throw new BadSetting("give only one of --csv and --json");
        }
        Selection selection = new Selection(
                job, namespaces, labels.stream().map(ReportCommand::label).toList(), excluded);
        SlaTable table = SlaTable.once();
        Snapshot snapshot;
        Instant now;
        Set<StreamName> names = Set.of(StreamName.JOB_STATS);
        Settings settings = reader.settings();
        try (OutputReader output = OutputReader.open(settings, names, staleAfter.limit())) {
            snapshot = output.catchUp().read();
            now = Instant.now();
            output.readSla(table, days(snapshot.endOfData(now)));
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
        String doubt = table.doubt();
        if (doubt != null) {
            // Fail rather than report on incomplete data, which could omit an outage.
            throw new CommandFailure(doubt);
        }
        if (settings.cluster() == null) {
            snapshot = snapshot.including(table.clusters());
        }
        for (Cluster cluster : snapshot.clusters()) {
            String omission = cluster.omission(StreamName.SLA_STATS);
            if (omission != null) {
                throw new CommandFailure("there is no report on cluster " + cluster.name() + ": " + omission);
            }
        }
        print(SlaReport.of(snapshot, table, selection, now), selection, snapshot);
        return 0;
    }

    private void print(SlaReport report, Selection selection, Snapshot snapshot) {
        Screen screen = Screens.of(spec, true);
        if (json) {
            screen.json(report);
        } else if (csv) {
            ReportCsv.print(report, screen);
        } else {
            ReportText.print(report, selection, snapshot, screen);
        }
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
