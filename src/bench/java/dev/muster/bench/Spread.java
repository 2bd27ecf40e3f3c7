package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Workload;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much of the work more TaskManagers could not take over, and how evenly the rest is spread. */
final class Spread {
    private static final int PARALLELISM = 8;
    private static final Target EVEN = Target.atMost(1.5);

    /** The thread of a subtask, or one that fetches, flushes or keeps time for it. Flink names it after its operators. */
    private static final Pattern SUBTASK = Pattern.compile("(?:[\\w ]+ for )?(.+) \\((\\d+)/(\\d+)\\)#\\d+");

    /** These run in parallel, but all on the reader's machine. */
    private static final String DECODING_THREAD = "replay-decode";

    private Spread() {}

    static Table measure(Lab lab, Fleets fleets) throws Exception {
        Table table = new Table(
                "CPU of the Java threads at parallelism " + PARALLELISM + ", on " + lab.options.backend(),
                "Input",
                "Operators",
                "Subtasks",
                "Share",
                "Busiest subtask against the mean");
        Backend backend = lab.options.backend();
        report(
                table,
                "Kafka",
                new LiveRun(lab).run(Contender.MUSTER, backend, PARALLELISM).usage(),
                3);
        Workload workload = fleets.workload(lab.options.nodes(), InputFormat.MUSTER);
        try (Worker worker = lab.worker()) {
            lab.replay(worker, Contender.MUSTER, workload, backend, 0, PARALLELISM);
            report(table, "file", lab.replay(worker, Contender.MUSTER, workload, backend, 1, PARALLELISM), 10);
        }
        return table;
    }

    private static void report(Table table, String input, Usage usage, int serialPercent) {
        double total = usage.threads().values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        double[] slots = new double[PARALLELISM];
        double busiestSerial = 0;
        double rest = total;
        for (Map.Entry<String, double[]> chain : byChain(usage).entrySet()) {
            double[] subtasks = chain.getValue();
            double seconds = Arrays.stream(subtasks).sum();
            rest -= seconds;
            if (subtasks.length == 1) {
                busiestSerial = Math.max(busiestSerial, seconds);
            } else {
                Arrays.setAll(slots, slot -> slots[slot] + subtasks[slot]);
            }
            table.add(
                    input,
                    chain.getKey(),
                    Integer.toString(subtasks.length),
                    percent(seconds / total),
                    subtasks.length == 1 ? "" : Target.times(skew(subtasks)));
        }
        double decoding = usage.threads().entrySet().stream()
                .filter(thread -> thread.getKey().startsWith(DECODING_THREAD))
                .mapToDouble(Map.Entry::getValue)
                .sum();
        if (decoding > 0) {
            rest -= decoding;
            table.add(input, "The reader's decoding threads", "", percent(decoding / total), "");
        }
        table.add(input, "Other threads", "", percent(rest / total), "");
        table.add(
                input,
                "All that are parallel, by slot",
                Integer.toString(PARALLELISM),
                percent(Arrays.stream(slots).sum() / total),
                EVEN.judge(skew(slots)));
        table.add(
                input,
                "The busiest that is not",
                "1",
                "%s (at most %d%%: %s)"
                        .formatted(
                                percent(busiestSerial / total),
                                serialPercent,
                                100 * busiestSerial / total <= serialPercent ? "met" : "missed"),
                "");
    }

    /** The CPU-seconds of each subtask. */
    private static Map<String, double[]> byChain(Usage usage) {
        Map<String, double[]> chains = new TreeMap<>();
        usage.threads().forEach((name, seconds) -> {
            Matcher subtask = SUBTASK.matcher(name);
            if (subtask.matches() && seconds > 0) {
                double[] subtasks = chains.computeIfAbsent(
                        subtask.group(1), unused -> new double[Integer.parseInt(subtask.group(3))]);
                subtasks[Integer.parseInt(subtask.group(2)) - 1] += seconds;
            }
        });
        return chains;
    }

    private static double skew(double[] seconds) {
        DoubleSummaryStatistics all = Arrays.stream(seconds).summaryStatistics();
        return all.getMax() / all.getAverage();
    }

    private static String percent(double share) {
        return Table.number(100 * share, 1) + "%";
    }
}
