package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Simulation;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Truth;
import dev.muster.log.row.StreamName;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Whether an output folder's size, and the time that its readers take, stop growing with its age. */
final class AgingFolder {
    private static final int NODES = 200;
    private static final long POLL_MILLIS = 10;
    private static final Target TARGET = Target.atMost(1.3);

    private final Lab lab;

    /** A replay's output, and a node to ask about. */
    private record Folder(Path path, String node) {}

    AgingFolder(Lab lab) {
        this.lab = lab;
    }

    Table measure() throws IOException {
        Folder young;
        Folder middle;
        Folder old;
        try (Worker worker = lab.worker()) {
            young = replay(worker, 1);
            middle = replay(worker, 10);
            old = replay(worker, 30);
        }
        Table table = new Table(
                "A folder of " + NODES + " nodes, with events " + lab.options.thin() + " times rarer",
                "",
                "1 day",
                "10 days",
                "30 days",
                "Ratio");
        Predicate<StreamName> history = stream -> stream.history() || stream == StreamName.SLA_VIOLATIONS;
        Predicate<StreamName> journal = StreamName.JOURNAL::equals;
        Predicate<StreamName> current = history.or(journal).negate();
        table.add(
                "Current-state streams, MB",
                Table.number(megabytes(young, current), 1),
                Table.number(megabytes(middle, current), 1),
                Table.number(megabytes(old, current), 1),
                TARGET.judge(megabytes(old, current) / megabytes(middle, current)));
        table.add(
                "History streams, MB",
                Table.number(megabytes(young, history), 1),
                Table.number(megabytes(middle, history), 1),
                Table.number(megabytes(old, history), 1),
                "");
        table.add(
                "The journal, MB",
                Table.number(megabytes(young, journal), 1),
                Table.number(megabytes(middle, journal), 1),
                Table.number(megabytes(old, journal), 1),
                TARGET.judge(megabytes(old, journal) / megabytes(middle, journal)));
        time(table, "status", young, old, "status");
        time(table, "status JOB", young, old, "status", "platform/log-shipper");
        time(table, "drain-check", young, old, "drain-check", "--allow-stale", old.node());
        time(table, "serve", young, old, "serve", "--listen", "127.0.0.1:0");
        return table;
    }

    /** The extra hour lets the one-day folder be compacted too. Otherwise it would be a slow, easy baseline. */
    private Folder replay(Worker worker, int days) throws IOException {
        Path input = lab.file("input.jsonl");
        Path output = lab.file("out-" + days);
        Truth truth;
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(input), 1 << 16)) {
            truth = new Simulation(Stories.fleet(NODES, lab.options.thin()), lab.options.seed, InputFormat.MUSTER, out)
                    .runFor(Duration.ofDays(days).plusHours(1));
        }
        Usage usage = worker.run(new Order(
                Contender.MUSTER,
                InputFormat.MUSTER,
                input.toString(),
                output.toString(),
                lab.flink(Backend.HEAP, lab.options.parallelism()),
                "journal: true",
                null));
        Lab.progress("%d days: %,d updates, %.1f CPU-s", days, truth.updates(), usage.cpuSeconds());
        FinalCounts.checkNodes(Contender.MUSTER, output, truth);
        return new Folder(output, Collections.min(truth.activeByNode().keySet()));
    }

    private static double megabytes(Folder folder, Predicate<StreamName> streams) throws IOException {
        long bytes = 0;
        for (StreamName stream : StreamName.values()) {
            Path path = folder.path().resolve(stream.toString());
            bytes += streams.test(stream) && Files.exists(path) ? Lab.bytesIn(path) : 0;
        }
        return bytes / 1e6;
    }

    private void time(Table table, String name, Folder young, Folder old, String... command) throws IOException {
        Samples early = new Samples();
        Samples late = new Samples();
        for (int run = 0; run < lab.options.runs(); run++) {
            early.add(secondsToAnswer(young, command));
            late.add(secondsToAnswer(old, command));
        }
        table.add(
                name + ", CPU-s",
                early.summary("%.2f"),
                "",
                late.summary("%.2f"),
                TARGET.judge(late.median() / early.median()));
    }

    /** The CPU time until the command has ended or, for {@code serve}, listens. Other work on the machine adds little. */
    private double secondsToAnswer(Folder folder, String... command) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.addAll(List.of("--from", folder.path().toString()));
        Path said = lab.file("said.txt");
        Process process = Lab.command(arguments)
                .redirectErrorStream(true)
                .redirectOutput(said.toFile())
                .start();
        try {
            Duration cpu = Duration.ZERO;
            // A process that has ended no longer tells its CPU time.
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                cpu = process.info().totalCpuDuration().orElse(cpu);
                if (command[0].equals("serve") && Files.readString(said).contains("Serving ")) {
                    return cpu.toMillis() / 1e3;
                }
            }
            // A drain that is unsafe, with exit code 1, is an answer too.
            if (process.exitValue() > (command[0].equals("drain-check") ? 1 : 0)) {
                throw new BenchFailure(String.join(" ", arguments) + " ended with " + process.exitValue());
            }
            return cpu.toMillis() / 1e3;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            process.destroyForcibly();
        }
    }
}
