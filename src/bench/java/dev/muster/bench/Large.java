package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;

/** The largest published Nomad run: 2,000,000 tasks on 6,100 nodes, placed in 22 minutes. */
final class Large {
    private static final int TASKS = 2_000_000;
    private static final int NODES = 6_100;
    private static final int NOMAD_SECONDS = 22 * 60;
    private static final int TASKS_PER_JOB = 1_000;

    private Large() {}

    /** One run in a new JVM, without a warm-up. */
    static Table measure(Lab lab) throws IOException {
        int share = lab.options.size(1, 25);
        Workload workload = lab.generate(
                "large",
                Stories.placement(NODES / share, TASKS / share / TASKS_PER_JOB, TASKS_PER_JOB),
                InputFormat.MUSTER,
                Workload.WHOLE_STORY);
        Usage usage;
        try (Worker worker = lab.worker("2g")) {
            usage = lab.replay(worker, Contender.MUSTER, workload, Backend.ROCKSDB, 1);
        }
        double nomadSeconds = (double) NOMAD_SECONDS / share;
        Table table = new Table(
                "A large cluster, on RocksDB with a 2 GiB heap",
                "Tasks",
                "Nodes",
                "Updates",
                "CPU",
                "Wall clock",
                "Nomad's time",
                "Faster by");
        table.add(
                Table.number((double) TASKS / share, 0),
                Table.number((double) NODES / share, 0),
                Table.number((double) workload.truth().updates(), 0),
                Table.number(usage.cpuSeconds(), 0) + " s",
                Table.number(usage.wallSeconds(), 0) + " s",
                Table.number(nomadSeconds, 0) + " s",
                Target.atLeast(10).judge(nomadSeconds / usage.wallSeconds()));
        return table;
    }
}
