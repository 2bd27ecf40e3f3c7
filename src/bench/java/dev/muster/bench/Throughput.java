package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Updates per CPU-second of Muster, of its backtest and of the SQL baselines, on a fleet's working day.
 *
 * <p>Each figure is also given without the JIT compiler's time. Flink generates a SQL job's classes anew for every run,
 * so a warm-up helps the baselines less than it helps Muster.
 */
final class Throughput {
    private record Race(Workload workload, Backend backend, Map<Contender, List<Usage>> runs) {}

    private final Lab lab;
    private final Options options;
    private final Fleets fleets;
    private final Map<Contender, Worker> workers = new EnumMap<>(Contender.class);

    Throughput(Lab lab, Fleets fleets) {
        this.lab = lab;
        this.options = lab.options;
        this.fleets = fleets;
    }

    Table measure() throws Exception {
        List<Race> races = new ArrayList<>();
        try {
            for (InputFormat format : options.formats()) {
                for (Backend backend : options.backends()) {
                    races.add(race(fleets.workload(options.nodes(), format), backend));
                    // What the JIT compiler learns of one case slows the next, but a quick run has no time for more
                    // JVMs.
                    if (!options.quick) {
                        dismissWorkers();
                    }
                }
            }
        } finally {
            dismissWorkers();
        }
        Table table = new Table(
                "Throughput: thousand updates per CPU-second, median (least-greatest)",
                "Input",
                "State",
                "CPU",
                "Muster",
                "Backtest",
                "Rows",
                "Tables",
                "Counts",
                "Muster against Rows",
                "Muster against Tables",
                "Backtest against Tables");
        races.forEach(race -> report(table, race, "all", Usage::cpuSeconds));
        races.forEach(race -> report(table, race, "less JIT", Usage::secondsWithoutJit));
        return table;
    }

    /** The contenders take turns, so that a slow spell of the machine hits them alike. */
    private Race race(Workload workload, Backend backend) throws IOException {
        Map<Contender, List<Usage>> runs = new EnumMap<>(Contender.class);
        for (int round = 0; round <= options.runs(); round++) {
            for (Contender contender : contenders(workload.format(), backend)) {
                if (!workers.containsKey(contender)) {
                    workers.put(contender, lab.worker());
                }
                Worker worker = workers.get(contender);
                Usage usage = contender == Contender.BACKTEST
                        ? backtest(worker, round)
                        : lab.replay(worker, contender, workload, backend, round);
                if (round > 0) {
                    runs.computeIfAbsent(contender, first -> new ArrayList<>()).add(usage);
                }
            }
        }
        return new Race(workload, backend, runs);
    }

    /** One baseline is enough to show what RocksDB costs. A journal is in Muster's format, whatever the input's was. */
    private List<Contender> contenders(InputFormat format, Backend backend) {
        List<Contender> contenders = new ArrayList<>(options.among(Contender.MUSTER, Contender.TABLES));
        if (backend == Backend.HEAP) {
            contenders.addAll(options.among(Contender.ROWS));
            if (format == InputFormat.MUSTER) {
                contenders.addAll(options.among(Contender.BACKTEST));
            }
            if (!options.targets) {
                contenders.addAll(options.among(Contender.COUNTS));
            }
        }
        return contenders;
    }

    private Usage backtest(Worker worker, int round) throws IOException {
        Path answer = lab.file("backtest.txt");
        Usage usage = worker.run(new Order(
                Contender.BACKTEST,
                InputFormat.MUSTER,
                fleets.folder(options.nodes()).path().toString(),
                answer.toString(),
                Map.of(),
                Files.readString(fleets.settings()),
                round == 0 ? null : lab.profile(Contender.BACKTEST, "backtest-" + round)));
        Lab.progress(
                "%s, %s: %.1f CPU-s (JIT %.1f), %.1f s",
                Contender.BACKTEST,
                round == 0 ? "warm-up" : "run " + round,
                usage.cpuSeconds(),
                usage.jitSeconds(),
                usage.wallSeconds());
        if (!Questions.findsNoDifference(Files.readString(answer))) {
            throw new BenchFailure("a backtest under the same settings says: " + Files.readString(answer));
        }
        return usage;
    }

    private void dismissWorkers() throws Exception {
        IOUtils.closeAll(workers.values());
        workers.clear();
    }

    private static void report(Table table, Race race, String cpu, ToDoubleFunction<Usage> seconds) {
        Map<Contender, Samples> rates = new EnumMap<>(Contender.class);
        double thousands = race.workload().truth().updates() / 1e3;
        race.runs().forEach((contender, runs) -> {
            rates.put(contender, new Samples());
            runs.forEach(run -> rates.get(contender).add(thousands / seconds.applyAsDouble(run)));
        });
        InputFormat format = race.workload().format();
        Samples muster = rates.get(Contender.MUSTER);
        Samples backtest = rates.get(Contender.BACKTEST);
        Samples rows = rates.get(Contender.ROWS);
        Samples tables = rates.get(Contender.TABLES);
        table.add(
                format.toString(),
                race.backend().toString(),
                cpu,
                rate(muster),
                rate(backtest),
                rate(rows),
                rate(tables),
                rate(rates.get(Contender.COUNTS)),
                ratio(race, muster, rows, 2),
                ratio(race, muster, tables, format == InputFormat.MUSTER ? 0.7 : 1.3),
                ratio(race, backtest, tables, 1.3));
    }

    private static String rate(@Nullable Samples rates) {
        return rates == null ? "" : rates.summary("%.1f");
    }

    /** The targets are set for the heap. */
    private static String ratio(Race race, @Nullable Samples ours, @Nullable Samples baseline, double target) {
        if (ours == null || baseline == null) {
            return "";
        }
        double ratio = ours.median() / baseline.median();
        return race.backend() == Backend.HEAP ? Target.atLeast(target).judge(ratio) : Target.times(ratio);
    }
}
