package dev.muster.bench;

import dev.muster.bench.Arrivals.Sign;

/** How long an update takes from Kafka to Kafka, against a job that only copies it. */
final class Latency {
    private static final Target TARGET = Target.atMost(2.5);

    private Latency() {}

    static Table measure(Lab lab) throws Exception {
        Table table = new Table(
                "Latency at " + Table.number(lab.options.rate, 0) + " updates a second, at least once",
                "Job",
                "Until",
                "Busy cores",
                "Samples",
                "p50",
                "p99",
                "p99 against the pass-through");
        LiveRun live = new LiveRun(lab);
        LiveRun.Result copy = null;
        if (!lab.options.among(Contender.PASS_THROUGH).isEmpty()) {
            // It has no state, so one run serves for both backends.
            copy = live.run(Contender.PASS_THROUGH, Backend.HEAP, lab.options.parallelism());
            add(table, Contender.PASS_THROUGH.toString(), "the copy", copy, Sign.JOB_STATS, "");
        }
        for (Contender muster : lab.options.among(Contender.MUSTER)) {
            for (Backend backend : lab.options.backends()) {
                LiveRun.Result result = live.run(muster, backend, lab.options.parallelism());
                String job = muster + " on " + backend;
                String ratio = copy == null ? "" : TARGET.judge(p99(result) / p99(copy));
                add(table, job, "`job-stats`", result, Sign.JOB_STATS, ratio);
                add(table, job, "a `for: 0s` violation", result, Sign.VIOLATION, "");
            }
        }
        return table;
    }

    private static double p99(LiveRun.Result result) {
        return result.millis().get(Sign.JOB_STATS).percentile(99);
    }

    private static void add(Table table, String job, String until, LiveRun.Result result, Sign sign, String ratio) {
        Samples millis = result.millis().get(sign);
        table.add(
                job,
                until,
                Table.number(result.usage().load(), 2),
                Table.number(millis.count(), 0),
                Table.number(millis.percentile(50), 0) + " ms",
                Table.number(millis.percentile(99), 0) + " ms",
                ratio);
    }
}
