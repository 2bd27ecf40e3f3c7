package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import dev.muster.log.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a plan for a whole fleet costs, against the check of one node. */
final class Drains {
    private static final int NODES = 2_000;
    private static final int SERVICES = 5_000;
    private static final Target TARGET = Target.atMost(2);
    private static final long POLL_MILLIS = 10;

    private Drains() {}

    static Table measure(Lab lab) throws IOException, InterruptedException {
        int share = lab.options.size(1, 10);
        Workload workload = lab.generate(
                "drains", Stories.steady(NODES / share, SERVICES / share), InputFormat.MUSTER, Workload.WHOLE_STORY);
        try (Worker worker = lab.worker()) {
            worker.run(new Order(
                    Contender.MUSTER,
                    InputFormat.MUSTER,
                    workload.file().toString(),
                    lab.output().toString(),
                    lab.flink(Backend.HEAP, lab.options.parallelism()),
                    "",
                    null));
        }
        String node = Collections.min(workload.truth().activeByNode().keySet());
        Table table = new Table(
                "Draining %,d nodes with %,d services, in CPU-seconds".formatted(NODES / share, SERVICES / share),
                "Option",
                "drain-check",
                "drain-plan",
                "Waves",
                "Blocked",
                "Ratio");
        for (List<String> option : List.of(List.<String>of(), List.of("--require-room"))) {
            Samples check = new Samples();
            Samples plan = new Samples();
            for (int run = 0; run < lab.options.runs(); run++) {
                check.add(cpuSeconds(lab, option, "drain-check", node));
                plan.add(cpuSeconds(lab, option, "drain-plan", "--pool", "default"));
            }
            JsonNode planned = Json.parse(Files.readAllBytes(answer(lab)));
            table.add(
                    String.join(" ", option),
                    check.summary("%.1f"),
                    plan.summary("%.1f"),
                    Table.number(planned.get("waves").size(), 0),
                    Table.number(planned.get("blocked").size(), 0),
                    TARGET.judge(plan.median() / check.median()));
        }
        return table;
    }

    private static Path answer(Lab lab) {
        return lab.file("answer.json");
    }

    /** The CPU time of the whole process, to which other work on the machine adds little. */
    private static double cpuSeconds(Lab lab, List<String> option, String... command)
            throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.addAll(option);
        arguments.addAll(List.of("--from", lab.output().toString(), "--allow-stale", "--json"));
        Process process = Lab.command(arguments)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(answer(lab).toFile())
                .start();
        Duration cpu = Duration.ZERO;
        // A process that has ended no longer tells its CPU time.
        while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            cpu = process.info().totalCpuDuration().orElse(cpu);
        }
        if (process.exitValue() > 1) {
            throw new BenchFailure(String.join(" ", arguments) + " ended with " + process.exitValue());
        }
        return cpu.toMillis() / 1e3;
    }
}
