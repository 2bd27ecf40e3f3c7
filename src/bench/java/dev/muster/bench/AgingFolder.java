package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Simulation;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Truth;
import dev.muster.log.row.StreamName;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Whether an output folder's size, and the time that its readers take, stop growing with its age. */
final class AgingFolder {
    private static final int NODES = 200;
    private static final Target TARGET = Target.atMost(1.3);
    private static final List<Function<Questions, Question>> QUESTIONS =
            List.of(Questions::status, Questions::statusOfSystemJob, Questions::drainCheck);

    private final Lab lab;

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
        Questions early = new Questions(young.truth(), lab.options.seed);
        Questions late = new Questions(old.truth(), lab.options.seed);
        for (Function<Questions, Question> kind : QUESTIONS) {
            List<Timings> timings = Timings.inTurns(
                    lab.options.runs(), List.of(() -> young.ask(kind.apply(early)), () -> old.ask(kind.apply(late))));
            add(
                    table,
                    kind.apply(early).title(),
                    timings.get(0).cpu(),
                    timings.get(1).cpu());
        }
        Samples earlyStarts = new Samples();
        Samples lateStarts = new Samples();
        for (int run = 0; run < lab.options.runs(); run++) {
            earlyStarts.add(secondsToListen(young));
            lateStarts.add(secondsToListen(old));
        }
        add(table, "serve", earlyStarts, lateStarts);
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
        return new Folder(Release.current(), output, truth);
    }

    private static double megabytes(Folder folder, Predicate<StreamName> streams) throws IOException {
        long bytes = 0;
        for (StreamName stream : StreamName.values()) {
            Path path = folder.path().resolve(stream.toString());
            bytes += streams.test(stream) && Files.exists(path) ? Lab.bytesIn(path) : 0;
        }
        return bytes / 1e6;
    }

    private static double secondsToListen(Folder folder) {
        try (Server server = new Server(folder)) {
            return server.cpuSeconds();
        }
    }

    private static void add(Table table, String name, Samples early, Samples late) {
        table.add(
                name + ", CPU-s",
                early.summary("%.2f"),
                "",
                late.summary("%.2f"),
                TARGET.judge(late.median() / early.median()));
    }
}
