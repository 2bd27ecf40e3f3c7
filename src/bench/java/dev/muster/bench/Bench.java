package dev.muster.bench;

import java.nio.file.Files;
import java.util.List;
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
            "Measures Muster against Flink SQL and against its targets. docs/performance.md gives the method.",
            "Exits with 1 if a job fails or its counts are wrong. A missed target is only reported."
        })
public final class Bench implements Callable<Integer> {
    private enum Section {
        THROUGHPUT,
        SCALING,
        REQUESTS,
        SPREAD,
        LARGE,
        LATENCY,
        IDLE,
        JOURNAL,
        CHURN,
        FOLDER,
        DRAINS
    }

    @Parameters(
            paramLabel = "SECTION",
            description =
                    "throughput, scaling, requests, spread, large, latency, idle, journal, churn, folder or drains (default: all).")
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
        for (Section section : sections.isEmpty() ? List.of(Section.values()) : sections) {
            try (Lab lab = new Lab(options, Files.createTempDirectory("muster-bench"))) {
                System.out.println(measure(section, lab));
            } catch (BenchFailure e) {
                System.err.println("bench: " + e.getMessage());
                return 1;
            }
        }
        return 0;
    }

    private static Table measure(Section section, Lab lab) throws Exception {
        return switch (section) {
            case THROUGHPUT -> new Throughput(lab).measure();
            case SCALING -> new Scaling(lab).measure();
            case REQUESTS -> Requests.measure(lab);
            case SPREAD -> Spread.measure(lab);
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
