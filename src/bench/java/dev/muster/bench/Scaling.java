package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Story;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Whether an update costs more in a larger job, a longer input or a larger cluster. */
final class Scaling {
    private static final Target TARGET = Target.atMost(1.3);

    private record Case(String title, Workload workload, Samples micros) {}

    private record Pair(Case small, Case large) {}

    private final Lab lab;

    Scaling(Lab lab) {
        this.lab = lab;
    }

    Table measure() throws IOException {
        Options options = lab.options;
        int nodes = options.nodes();
        int tasks = options.size(100_000, 10_000);
        int updates = options.size(100_000, 10_000);
        int systemNodes = options.size(1_000, 200);
        int systemUpdates = options.size(250_000, 30_000);
        // Small enough for the shorter input to be mostly the day's work, and not its opening snapshot.
        Story fleet = Stories.fleet(nodes / 2);
        List<Pair> pairs = List.of(
                new Pair(
                        prepare(
                                count(tasks / 10) + " jobs of 10 tasks",
                                Stories.placement(nodes, tasks / 10, 10),
                                Workload.WHOLE_STORY),
                        prepare(
                                "One job of " + count(tasks) + " tasks",
                                Stories.placement(nodes, 1, tasks),
                                Workload.WHOLE_STORY)),
                new Pair(
                        prepare(count(updates) + " updates", fleet, updates),
                        prepare(count(10 * updates) + " updates", fleet, 10L * updates)),
                new Pair(systemJob(systemNodes, systemUpdates), systemJob(10 * systemNodes, systemUpdates)));
        run(pairs.stream()
                .flatMap(pair -> Stream.of(pair.small(), pair.large()))
                .toList());

        Table table = new Table(
                "Scaling on " + options.backend() + ": CPU-microseconds per update, median (least-greatest)",
                "Small",
                "Cost",
                "Large",
                "Cost",
                "Ratio");
        for (Pair pair : pairs) {
            table.add(
                    pair.small().title(),
                    pair.small().micros().summary("%.1f"),
                    pair.large().title(),
                    pair.large().micros().summary("%.1f"),
                    TARGET.judge(pair.large().micros().median()
                            / pair.small().micros().median()));
        }
        return table;
    }

    /** The JIT compiler and what any run costs are left out: they make a short input look dear, which flatters the ratio. */
    private void run(List<Case> cases) throws IOException {
        Backend backend = lab.options.backend();
        Workload nothing = prepare("One task", Stories.placement(1, 1, 1), Workload.WHOLE_STORY)
                .workload();
        try (Worker worker = lab.worker()) {
            for (int round = 0; round <= lab.options.runs(); round++) {
                double fixed = lab.replay(worker, Contender.MUSTER, nothing, backend, 0)
                        .secondsWithoutJit();
                for (Case each : cases) {
                    Usage usage = lab.replay(worker, Contender.MUSTER, each.workload(), backend, round);
                    if (round > 0) {
                        each.micros()
                                .add((usage.secondsWithoutJit() - fixed)
                                        * 1e6
                                        / each.workload().truth().updates());
                    }
                }
            }
        }
    }

    private Case systemJob(int nodes, int updates) throws IOException {
        return prepare("A system job on " + count(nodes) + " nodes", Stories.systemJob(nodes), updates);
    }

    private Case prepare(String title, Story story, long updates) throws IOException {
        String name = title.toLowerCase(Locale.ROOT).replace(",", "").replace(' ', '-');
        return new Case(title, lab.generate(name, story, InputFormat.MUSTER, updates), new Samples());
    }

    private static String count(int number) {
        return Table.number(number, 0);
    }
}
