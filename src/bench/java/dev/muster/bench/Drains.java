package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.util.List;

/** What a plan for a whole fleet costs, against the check of one node. No history makes the check dearer here. */
final class Drains {
    private static final Target TARGET = Target.atMost(2);

    private Drains() {}

    static Table measure(Lab lab) throws IOException {
        int nodes = lab.options.nodes();
        int services = lab.options.size(5_000, 500);
        Workload workload = lab.generate(
                "drains", Stories.steady(nodes, services, 1_000), InputFormat.MUSTER, Workload.WHOLE_STORY);
        Folder folder = Folder.replayed(Release.current(), workload, lab.output());
        Questions questions = new Questions(folder.truth(), lab.options.seed);
        Table table = new Table(
                "Draining %,d nodes with %,d services, in CPU-seconds".formatted(nodes, services),
                "Plan",
                "One node's check",
                "The plan",
                "Ratio");
        for (String[] flags : List.of(new String[0], new String[] {"require-room"})) {
            Question plan = questions.drainPlan(flags);
            List<Timings> timings = Timings.inTurns(
                    lab.options.runs(), List.of(() -> folder.ask(questions.drainCheck(flags)), () -> folder.ask(plan)));
            Samples checking = timings.get(0).cpu();
            Samples planning = timings.get(1).cpu();
            table.add(
                    plan.title(),
                    checking.summary("%.1f"),
                    planning.summary("%.1f"),
                    TARGET.judge(planning.median() / checking.median()));
        }
        return table;
    }
}
