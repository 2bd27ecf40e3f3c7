package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Updates per CPU-second of Muster and of the two SQL baselines, on a fleet's working day. */
final class Throughput {
    private final Lab lab;
    private final Options options;
    private final Map<Contender, Worker> workers = new EnumMap<>(Contender.class);

    Throughput(Lab lab) {
        this.lab = lab;
        this.options = lab.options;
    }

    Table measure() throws Exception {
        Table table = new Table(
                "Throughput: thousand updates per CPU-second, median (least-greatest)",
                "Input",
                "State",
                "Muster",
                "Tables",
                "Counts",
                "Against Tables",
                "Against Counts");
        try {
            for (InputFormat format : options.formats()) {
                Workload workload = lab.generate(
                        format.toString(),
                        Stories.fleet(options.size(2_000, 200)),
                        format,
                        format == InputFormat.NOMAD ? options.updates() / 5 : options.updates());
                for (Backend backend : options.backends()) {
                    Map<Contender, Samples> rates = race(workload, backend);
                    boolean heap = backend == Backend.HEAP;
                    table.add(
                            format.toString(),
                            backend.toString(),
                            rate(rates.get(Contender.MUSTER)),
                            rate(rates.get(Contender.TABLES)),
                            rate(rates.get(Contender.COUNTS)),
                            ratio(
                                    rates,
                                    Contender.TABLES,
                                    Target.atLeast(!heap ? 1.3 : format == InputFormat.MUSTER ? 2 : 1.5)),
                            ratio(rates, Contender.COUNTS, heap ? Target.atLeast(1) : null));
                    // What the JIT compiler has learnt of one case slows the next, but a quick run has no time for more
                    // JVMs.
                    if (!options.quick) {
                        dismissWorkers();
                    }
                }
            }
        } finally {
            dismissWorkers();
        }
        return table;
    }

    /** The contenders take turns, so that a slow spell of the machine hits them alike. */
    private Map<Contender, Samples> race(Workload workload, Backend backend) throws IOException {
        Map<Contender, Samples> rates = new EnumMap<>(Contender.class);
        for (int round = 0; round <= options.runs(); round++) {
            for (Contender contender : options.among(Contender.MUSTER, Contender.TABLES, Contender.COUNTS)) {
                if (!workers.containsKey(contender)) {
                    workers.put(contender, lab.worker());
                }
                Usage usage = lab.replay(workers.get(contender), contender, workload, backend, round);
                if (round > 0) {
                    rates.computeIfAbsent(contender, first -> new Samples())
                            .add(workload.truth().updates() / usage.cpuSeconds() / 1000);
                }
            }
        }
        return rates;
    }

    private void dismissWorkers() throws Exception {
        IOUtils.closeAll(workers.values());
        workers.clear();
    }

    private static String rate(@Nullable Samples rates) {
        return rates == null ? "" : rates.summary("%.1f");
    }

    private static String ratio(Map<Contender, Samples> rates, Contender baseline, @Nullable Target target) {
        if (!rates.containsKey(Contender.MUSTER) || !rates.containsKey(baseline)) {
            return "";
        }
        double ratio =
                rates.get(Contender.MUSTER).median() / rates.get(baseline).median();
        return target == null ? Target.times(ratio) : target.judge(ratio);
    }
}
