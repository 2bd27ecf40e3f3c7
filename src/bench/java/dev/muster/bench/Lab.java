package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Story;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** The conditions that all contenders share, and a section's scratch folder. */
final class Lab implements AutoCloseable {
    /** The launcher's collector, which also costs the least CPU. */
    private static final String COLLECTOR = "-XX:+UseSerialGC";

    /** As in the launcher and conf/flink.yaml. */
    private static final List<String> INLINING =
            List.of("-XX:InlineSmallCode=500", "-XX:FreqInlineSize=100", "-XX:MaxInlineLevel=6");

    private static final String LOOPBACK = "127.0.0.1";

    final Options options;
    private final Path home;

    Lab(Options options, Path home) throws IOException {
        this.options = options;
        this.home = Files.createDirectories(home);
    }

    Workload generate(String name, Story story, InputFormat format, long updates) throws IOException {
        Workload workload = Workload.write(home.resolve(name + ".jsonl"), story, options.seed, format, updates);
        progress("%s: %,d updates, %,d MB", name, workload.truth().updates(), Files.size(workload.file()) / 1_000_000);
        return workload;
    }

    Worker worker() throws IOException {
        return worker("3g");
    }

    Worker worker(String heap) throws IOException {
        return worker(heap, COLLECTOR);
    }

    Worker worker(String heap, String collector) throws IOException {
        List<String> jvm = new ArrayList<>(
                List.of("-Xms" + heap, "-Xmx" + heap, collector, Meter.JVM_OPTION, "-Djava.io.tmpdir=" + home));
        jvm.add("-XX:ErrorFile=" + home.resolve("crash.log"));
        jvm.addAll(INLINING);
        if (options.profiles != null) {
            jvm.addAll(List.of(
                    "-XX:+UnlockDiagnosticVMOptions",
                    "-XX:+DebugNonSafepoints",
                    "-XX:FlightRecorderOptions:stackdepth=256",
                    // The first recording discards compiled code, so it must not be a measured run's.
                    "-XX:StartFlightRecording:settings=profile,duration=1s,filename=" + home.resolve("start.jfr"),
                    "-Xlog:jfr+startup=off"));
        }
        jvm.addAll(options.jvm);
        return new Worker(jvm);
    }

    /** Replays a workload into a folder, checks the counts, and deletes the output. A warm-up is round 0. */
    Usage replay(Worker worker, Contender contender, Workload workload, Backend backend, int round) throws IOException {
        return replay(worker, contender, workload, backend, round, options.parallelism());
    }

    Usage replay(Worker worker, Contender contender, Workload workload, Backend backend, int round, int parallelism)
            throws IOException {
        String input = workload.file().getFileName().toString().replace(".jsonl", "");
        Map<String, String> flink = flink(backend, parallelism);
        flink.putIfAbsent("execution.checkpointing.interval", "10 s");
        Usage usage = worker.run(new Order(
                contender,
                workload.format(),
                workload.file().toString(),
                output().toString(),
                flink,
                "",
                round == 0 ? null : profile(contender, input + "-" + backend + "-" + round)));
        progress(
                "%s, %s, %s, %s: %.1f CPU-s (JIT %.1f), %.1f s, %.1f CPU-us an update, %,d MB out",
                input,
                backend,
                contender,
                round == 0 ? "warm-up" : "run " + round,
                usage.cpuSeconds(),
                usage.jitSeconds(),
                usage.wallSeconds(),
                usage.cpuSeconds() * 1e6 / workload.truth().updates(),
                bytesIn(output()) / 1_000_000);
        FinalCounts.check(contender, output(), workload.truth());
        FileUtils.deleteDirectory(output().toFile());
        return usage;
    }

    Path file(String name) {
        return home.resolve(name);
    }

    Path output() {
        return home.resolve("out");
    }

    Map<String, String> flink(Backend backend, int parallelism) {
        Map<String, String> flink = new HashMap<>(backend.options);
        flink.put("restart-strategy.type", "none");
        flink.put(
                "execution.checkpointing.dir",
                home.resolve("checkpoints").toUri().toString());
        flink.put("heartbeat.timeout", "10 min");
        flink.put("rest.bind-address", LOOPBACK);
        flink.put("rest.bind-port", "0");
        flink.put("jobmanager.bind-host", LOOPBACK);
        flink.put("taskmanager.bind-host", LOOPBACK);
        flink.putAll(options.flink);
        flink.put("parallelism.default", Integer.toString(parallelism));
        return flink;
    }

    /** Where a run's flight recording goes, if one is wanted. */
    @Nullable
    String profile(Contender contender, String run) throws IOException {
        return options.profiles == null || (contender != Contender.MUSTER && contender != Contender.BACKTEST)
                ? null
                : Files.createDirectories(options.profiles)
                        .resolve(run.toLowerCase(Locale.ROOT) + ".jfr")
                        .toString();
    }

    static long bytesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void progress(String format, Object... values) {
        System.err.println("  " + String.format(Locale.ROOT, format, values));
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(home.toFile());
    }
}
