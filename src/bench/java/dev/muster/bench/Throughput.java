package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Updates per CPU-second of Muster and of the two SQL baselines, on a fleet's working day.
 *
 * <p>Each figure is also given without the JIT compiler's time. Flink generates a SQL job's classes anew for every run,
 * so a warm-up helps the baselines less than it helps Muster.
 */
final class Throughput {
    private record Race(Workload workload, Backend backend, Map<Contender, List<Usage>> runs) {}

    private final Lab lab;
    private final Options options;
    private final Map<Contender, Worker> workers = new EnumMap<>(Contender.class);

    Throughput(Lab lab) {
        this.lab = lab;
        this.options = lab.options;
    }

    Table measure() throws Exception {
        List<Race> races = new ArrayList<>();
        try {
            for (InputFormat format : options.formats()) {
                Workload workload = lab.generate(
                        format.toString(),
                        Stories.fleet(options.size(2_000, 200)),
                        format,
                        format == InputFormat.NOMAD ? options.updates() / 5 : options.updates());
                for (Backend backend : options.backends()) {
                    races.add(race(workload, backend));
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
                "Four streams",
                "Tables",
                "Counts",
                "Muster against Tables",
                "Four streams against Tables");
        races.forEach(race -> report(table, race, "all", Usage::cpuSeconds));
        races.forEach(race -> report(table, race, "less JIT", Usage::secondsWithoutJit));
        return table;
    }

    /** The contenders take turns, so that a slow spell of the machine hits them alike. */
    private Race race(Workload workload, Backend backend) throws IOException {
        Map<Contender, List<Usage>> runs = new EnumMap<>(Contender.class);
        for (int round = 0; round <= options.runs(); round++) {
            for (Contender contender :
                    options.among(Contender.MUSTER, Contender.FOUR_STREAMS, Contender.TABLES, Contender.COUNTS)) {
                if (!workers.containsKey(contender)) {
                    workers.put(contender, lab.worker());
                }
                Usage usage = lab.replay(workers.get(contender), contender, workload, backend, round);
                if (round > 0) {
                    runs.computeIfAbsent(contender, first -> new ArrayList<>()).add(usage);
                }
            }
        }
        return new Race(workload, backend, runs);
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
        boolean heap = race.backend() == Backend.HEAP;
        double lead = format == InputFormat.MUSTER ? 1 : 1.5;
        table.add(
                format.toString(),
                race.backend().toString(),
                cpu,
                rate(rates.get(Contender.MUSTER)),
                rate(rates.get(Contender.FOUR_STREAMS)),
                rate(rates.get(Contender.TABLES)),
                rate(rates.get(Contender.COUNTS)),
                againstTables(rates, Contender.MUSTER, heap ? Target.atLeast(lead) : null),
                againstTables(rates, Contender.FOUR_STREAMS, Target.atLeast(1.3)));
    }

    private static String rate(@Nullable Samples rates) {
        return rates == null ? "" : rates.summary("%.1f");
    }

    private static String againstTables(Map<Contender, Samples> rates, Contender muster, @Nullable Target target) {
        if (!rates.containsKey(muster) || !rates.containsKey(Contender.TABLES)) {
            return "";
        }
        double ratio = rates.get(muster).median() / rates.get(Contender.TABLES).median();
        return target == null ? Target.times(ratio) : target.judge(ratio);
    }
}
