package dev.muster.bench;

import static java.util.Objects.requireNonNullElse;

import dev.muster.bench.workload.InputFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the command line can change. The defaults are the sizes that docs/performance.md describes. */
final class Options {
    @Option(names = "--quick", description = "Small inputs: all sections in minutes, but rough figures.")
    boolean quick;

    @Option(
            names = "--targets",
            description =
                    "Only what the main targets need: no RocksDB, no Counts, and three commands on one size of cluster.")
    boolean targets;

    @Option(
            names = "--release",
            paramLabel = "LAUNCHER",
            description =
                    "The scripts/muster of " + Release.EARLIER + " (default: build it from this clone's history).")
    @Nullable
    Path release;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            split = ",",
            description = "The clusters of the commands section (default: 200,2000,20000; quick: 200).")
    private @Nullable List<Integer> clusterSizes;

    @Option(names = "--runs", paramLabel = "N", description = "Measured runs after the warm-up (default: 3; quick: 2).")
    private @Nullable Integer runs;

    @Option(
            names = "--updates",
            paramLabel = "N",
            description = "The size of the fleet's input in Muster's format. Nomad's is a fifth.")
    private @Nullable Integer updates;

    @Option(
            names = "--contender",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Only these: muster, backtest, rows, tables, counts (throughput); muster, pass_through (latency).")
    private @Nullable List<Contender> contenders;

    @Option(names = "--format", paramLabel = "NAME", description = "Throughput and replay on muster or nomad only.")
    private @Nullable InputFormat format;

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "Throughput and latency on heap or rocksdb only; scaling and spread on it.")
    private @Nullable Backend backend;

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Store a flight recording of each measured run of Muster here.")
    @Nullable
    Path profiles;

    @Option(
            names = "--thin",
            paramLabel = "N",
            description = "Make events N times rarer in the folder section (default: 10; quick: 100).")
    private @Nullable Integer thin;

    @Option(names = "--rate", paramLabel = "N", description = "Updates a second in latency and spread (default: 5000).")
    int rate = 5_000;

    @Option(names = "--seed", paramLabel = "N", description = "The workloads' seed (default: 1).")
    long seed = 1;

    @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A Flink option for every contender. Repeatable.")
    Map<String, String> flink = new HashMap<>();

    @Option(names = "--jvm", paramLabel = "OPTION", description = "A JVM option for every contender. Repeatable.")
    List<String> jvm = new ArrayList<>();

    int size(int full, int small) {
        return quick ? small : full;
    }

    /** That of the sections that do not need one of their own. */
    int parallelism() {
        return Configuration.fromMap(flink).get(CoreOptions.DEFAULT_PARALLELISM, 2);
    }

    int runs() {
        return Math.max(1, requireNonNullElse(runs, size(3, 2)));
    }

    /** The size of the usual cluster, for which the targets are set. */
    int nodes() {
        return size(2_000, 200);
    }

    List<Integer> clusterSizes() {
        return requireNonNullElse(
                clusterSizes, quick || targets ? List.of(nodes()) : List.of(nodes() / 10, nodes(), nodes() * 10));
    }

    int updates() {
        return requireNonNullElse(updates, size(1_000_000, 60_000));
    }

    int thin() {
        return Math.max(1, requireNonNullElse(thin, size(10, 100)));
    }

    List<Contender> among(Contender... all) {
        return Stream.of(all)
                .filter(each -> contenders == null || contenders.contains(each))
                .toList();
    }

    List<InputFormat> formats() {
        return format == null ? List.of(InputFormat.values()) : List.of(format);
    }

    List<Backend> backends() {
        return backend == null && !targets ? List.of(Backend.values()) : List.of(backend());
    }

    Backend backend() {
        return requireNonNullElse(backend, Backend.HEAP);
    }
}
