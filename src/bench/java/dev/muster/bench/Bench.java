package dev.muster.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code scripts/bench}. Tables go to standard output, and progress to standard error. */
@Command(
        name = "bench",
        sortOptions = false,
        description = {
            "Measures Muster against Flink SQL, an earlier release and its targets. docs/performance.md gives the method.",
            "Exits with 1 if a job fails or an answer is wrong. A missed target is only reported."
        })
public final class Bench implements Callable<Integer> {
    /** In the order in which they run. Of the main ones, those that most need a quiet machine come first. */
    private enum Section {
        THROUGHPUT,
        REPLAY,
        COMMANDS,
        METRICS,
        LATENCY,
        IDLE,
        SCALING,
        SPREAD,
        REQUESTS,
        LARGE,
        JOURNAL,
        CHURN,
        FOLDER,
        DRAINS
    }

    private static final Set<Section> MAIN_TARGETS = EnumSet.range(Section.THROUGHPUT, Section.SPREAD);

    @Parameters(
            paramLabel = "SECTION",
            description = {
                "throughput, replay, commands, metrics, latency, idle, scaling or spread, which have the main targets;",
                "requests, large, journal, churn, folder or drains (default: all, or with --targets the first eight)."
            })
    private List<Section> sections = List.of();

    @Mixin
    private Options options = new Options();

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        System.out.printf(
                "Java %s on %s, %d cores, parallelism %d, seed %d%s%n",
                Runtime.version(),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                options.parallelism(),
                options.seed,
                options.quick ? ". Quick sizes: the targets are meant for the full ones." : "");
        try (Lab shared = newLab()) {
            Fleets fleets = new Fleets(shared);
            int exit = 0;
            for (Section section : chosen()) {
                long start = System.nanoTime();
                try (Lab lab = newLab()) {
                    System.out.println(measure(section, lab, fleets));
                } catch (Exception | AssertionError e) {
                    // A whole run takes more than an hour, so one failure must not cost the other sections.
                    System.err.println("bench: " + (e instanceof BenchFailure ? e.getMessage() : e));
                    exit = 1;
                }
                Lab.progress(
                        "%s took %.0f s", section.name().toLowerCase(Locale.ROOT), (System.nanoTime() - start) / 1e9);
            }
            return exit;
        }
    }

    private Collection<Section> chosen() {
        if (!sections.isEmpty()) {
            return sections;
        }
        return options.targets ? MAIN_TARGETS : EnumSet.allOf(Section.class);
    }

    private Lab newLab() throws IOException {
        return new Lab(options, Files.createTempDirectory("muster-bench"));
    }

    private static Table measure(Section section, Lab lab, Fleets fleets) throws Exception {
        return switch (section) {
            case THROUGHPUT -> new Throughput(lab, fleets).measure();
            case REPLAY -> Replays.measure(lab, fleets);
            case COMMANDS -> new Commands(lab, fleets).measure();
            case METRICS -> Metrics.measure(lab);
            case SCALING -> new Scaling(lab).measure();
            case REQUESTS -> Requests.measure(lab);
            case SPREAD -> Spread.measure(lab, fleets);
            case LARGE -> Large.measure(lab);
            case LATENCY -> Latency.measure(lab);
            case IDLE -> Idle.measure(lab);
            case JOURNAL -> new Journal(lab).measure();
            case CHURN -> Churn.measure(lab);
            case FOLDER -> new AgingFolder(lab).measure();
            case DRAINS -> Drains.measure(lab);
        };
    }
}
