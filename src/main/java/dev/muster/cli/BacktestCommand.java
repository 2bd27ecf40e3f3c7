package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Durations;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.local.CommandFailure;
import dev.muster.local.LocalRun;
import dev.muster.local.RunReport;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Policy;
import dev.muster.rules.PolicyBuilder;
import dev.muster.rules.SummaryText;
import dev.muster.view.backtest.Backtest;
import dev.muster.view.backtest.Comparison;
import dev.muster.view.terminal.BacktestText;
import dev.muster.view.terminal.Screen;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "backtest",
        description = {
            "Replays the journal under other settings, and shows what would have fired differently.",
            "It sends no alert and changes no file. It exits with 0 whether or not anything differs."
        },
        footer = {
            "  muster backtest --from out --config new.yaml",
            "  muster backtest --from out --config new.yaml --since 24h --json"
        })
final class BacktestCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--from", paramLabel = "DIR", description = "Muster's output folder, which holds the journal.")
    private @Nullable String from;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            required = true,
            description = "The settings to try, in place of the running ones. Only rules, overrides, meta and retention"
                    + " count. Without --from, its key from or else output names the folder.")
    private Path config;

    @Option(
            names = "--since",
            paramLabel = "DURATION",
            description = "How far back from the journal's end to compare (default: 7d).")
    private String since = "7d";

    @Mixin
    private ScreenOptions.Cut format;

    @Override
    public Integer call() throws Exception {
        Duration length = Durations.option("--since", since);
        Settings settings = Settings.read(config, from == null ? Map.of() : Map.of("from", from));
        if (!(settings.from() instanceof Endpoint.Local folder)) {
            throw new BadSetting("--from must name Muster's output folder; only a folder has a journal");
        }
        // The settings may be meant for a cluster of another name.
        Settings reading = SettingsBuilder.builder(settings).cluster(null).build();
        try (OutputReader output = OutputReader.open(reading, Set.of(StreamName.JOB_STATS), Duration.ZERO)) {
            Snapshot snapshot = output.catchUp().read();
            Cluster cluster = snapshot.clusters().get(0);
            Instant end = end(snapshot, cluster);
            Backtest backtest = Backtest.plan(Path.of(folder.path()), settings.policy(), end.minus(length), end);
            print(run(backtest, settings.policy()), cluster);
            return 0;
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }

    /** Up to the {@code asOf} of its source, both the journal and the episodes are complete. */
    private static Instant end(Snapshot snapshot, Cluster cluster) {
        SourcesRow source = cluster.source();
        if (source == null || source.asOf() == null) {
            throw new CommandFailure("there is nothing to backtest. "
                    + snapshot.freshness(cluster, Instant.now()).text());
        }
        return source.asOf();
    }

    private Comparison run(Backtest backtest, Policy policy) throws Exception {
        PrintWriter err = spec.commandLine().getErr();
        err.println("Replaying the journal from "
                + SummaryText.time(backtest.journal().from()) + "...");
        Path scratch = Files.createTempDirectory("muster-backtest");
        try (RunReport report = new RunReport()) {
            Settings replay = replay(backtest.journal(), policy, scratch);
            if (new LocalRun(replay, () -> replay, report, err).execute(() -> {})) {
                throw new CommandFailure("the backtest was stopped, and has compared nothing");
            }
            Optional<Reject> reject = report.firstReject();
            if (reject.isPresent()) {
                throw new CommandFailure("the journal is damaged, so any result could be wrong: "
                        + reject.get().cause() + ". A shorter --since may avoid the place");
            }
            Instant snapshot = backtest.snapshot();
            return backtest.compare(
                    scratch, report.blindness(), snapshot == null ? Map.of() : report.secondLaunches(snapshot));
        } finally {
            FileUtils.deleteDirectoryQuietly(scratch.toFile());
        }
    }

    /** Only the rules come from {@code --config}, so that a production file sends and changes nothing. */
    private static Settings replay(Endpoint.Journal journal, Policy policy, Path output) {
        Settings plain = Settings.read(
                null, Map.of("output", output.toString(), "format", "muster", "streams", StreamName.SLA_VIOLATIONS));
        return SettingsBuilder.builder(plain)
                .inputs(List.of(journal))
                .policy(PolicyBuilder.builder(policy)
                        .omitted(plain.policy().omitted())
                        .journal(false)
                        .build())
                .build();
    }

    private void print(Comparison result, Cluster cluster) {
        Screen screen = format.screen(spec.commandLine().getOut(), ScreenOptions.colour(spec));
        format.print(screen, result, () -> new BacktestText(screen, cluster).print(result));
    }
}
