package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Simulation;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Truth;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.util.IOUtils;

/**
 * Whether state stops growing once old work expires as fast as new work comes.
 *
 * <p>The job reads standard input, so that the story can wait for a checkpoint after each period. No time is taken, so
 * the job runs in this JVM. Its state is on the heap, where a checkpoint holds exactly what is alive.
 */
final class Churn {
    private static final int PERIODS = 10;
    private static final Duration RETENTION = Duration.ofHours(1);

    private Churn() {}

    static Table measure(Lab lab) throws Exception {
        Map<String, String> flink = lab.flink(Backend.HEAP, lab.options.parallelism());
        // Checkpoints are on, but only those that are asked for are taken.
        flink.put("execution.checkpointing.interval", "1 d");
        Order order = new Order(
                Contender.MUSTER,
                InputFormat.MUSTER,
                "-",
                lab.output().toString(),
                flink,
                "retention: " + RETENTION.toHours() + "h",
                null);
        Pipe pipe = Pipe.open();
        System.setIn(Channels.newInputStream(pipe.source()));
        JobGraph job = Jobs.muster(order).getStreamGraph().getJobGraph();
        List<Truth> truths = new ArrayList<>();
        List<Long> sizes = new ArrayList<>();
        try (MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(flink))
                .setNumSlotsPerTaskManager(job.getMaximumParallelism())
                .build())) {
            cluster.start();
            cluster.submitJob(job).get();
            CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), false);
            // A job that fails must not leave the story waiting for a reader.
            var ended = cluster.requestJobResult(job.getJobID())
                    .whenComplete((result, failure) -> IOUtils.closeQuietly(pipe.source()));
            try (OutputStream input = Channels.newOutputStream(pipe.sink())) {
                Simulation story = new Simulation(
                        Stories.fleet(lab.options.size(500, 100)), lab.options.seed, InputFormat.MUSTER, input);
                for (int period = 1; period <= PERIODS; period++) {
                    truths.add(story.runFor(RETENTION));
                    sizes.add(settledSize(cluster, job.getJobID()));
                    Lab.progress("period %d: %,d bytes", period, sizes.get(period - 1));
                }
            }
            ended.get().toJobExecutionResult(Churn.class.getClassLoader());
        }
        FinalCounts.checkNodes(Contender.MUSTER, lab.output(), truths.get(PERIODS - 1));
        return table(sizes);
    }

    /** Two checkpoints in a row of about one size show that the job has read all there is. */
    private static long settledSize(MiniCluster cluster, JobID job) throws Exception {
        long before;
        long size = -1;
        do {
            before = size;
            size = Lab.bytesIn(Path.of(URI.create(cluster.triggerCheckpoint(job).get())));
        } while (Math.abs(size - before) > size / 1000);
        return size;
    }

    private static Table table(List<Long> sizes) {
        List<String> heads = new ArrayList<>(List.of("Period"));
        List<String> cells = new ArrayList<>(List.of("Checkpoint, MB"));
        for (int period = 1; period <= PERIODS; period++) {
            heads.add(Integer.toString(period));
            cells.add(Table.number(sizes.get(period - 1) / 1e6, 1));
        }
        // The first two periods still fill up, and any single one has its ups and downs.
        heads.add("8-10 against 3-5");
        cells.add(Target.atMost(1.1).judge(sum(sizes.subList(7, 10)) / sum(sizes.subList(2, 5))));
        Table table = new Table(
                "Steady churn, with a retention of " + RETENTION.toHours() + " h", heads.toArray(String[]::new));
        table.add(cells.toArray(String[]::new));
        return table;
    }

    private static double sum(List<Long> sizes) {
        return sizes.stream().mapToDouble(Long::doubleValue).sum();
    }
}
