package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Whether a disruption request for one instance costs more in a larger job. */
final class Requests {
    private static final Target TARGET = Target.atMost(1.3);
    private static final String REQUEST = """
            {"kind":"disruption","time":%d,"request":"request-%d","job":"service-0","group":"%s","changes":[{"instance":0,"reason":"maintenance"}]}
            """;

    private record Case(Workload placed, Workload asked, Samples micros) {}

    private Requests() {}

    static Table measure(Lab lab) throws IOException {
        int tasks = lab.options.size(10_000, 2_000);
        Table table = new Table(
                "A one-instance request on " + lab.options.backend() + ": CPU-microseconds, median (least-greatest)",
                "Instances that are down",
                "In a job of " + Table.number(tasks, 0),
                "In one of " + Table.number(10 * tasks, 0),
                "Ratio");
        try (Worker worker = lab.worker()) {
            compare(lab, worker, table, tasks, 0, lab.options.size(300_000, 50_000));
            // An answer lists every instance that spends budget, so these are far dearer.
            compare(lab, worker, table, tasks, 1, 3_000);
        }
        return table;
    }

    private static void compare(Lab lab, Worker worker, Table table, int tasks, int percentDown, int requests)
            throws IOException {
        Case small = prepare(lab, tasks, percentDown, requests);
        Case large = prepare(lab, 10 * tasks, percentDown, requests);
        Backend backend = lab.options.backend();
        for (int round = 0; round <= lab.options.runs(); round++) {
            for (Case each : List.of(small, large)) {
                Usage with = lab.replay(worker, Contender.MUSTER, each.asked(), backend, round);
                Usage without = lab.replay(worker, Contender.MUSTER, each.placed(), backend, round);
                if (round > 0) {
                    each.micros().add((with.secondsWithoutJit() - without.secondsWithoutJit()) * 1e6 / requests);
                }
            }
        }
        table.add(
                percentDown + "%",
                small.micros().summary("%.1f"),
                large.micros().summary("%.1f"),
                TARGET.judge(large.micros().median() / small.micros().median()));
    }

    /** The requests follow the job's last update, a millisecond apart, and all ask for its first instance. */
    private static Case prepare(Lab lab, int tasks, int percentDown, int requests) throws IOException {
        String name = "job-of-" + tasks + "-" + percentDown;
        Workload placed = lab.generate(
                name,
                Stories.placement(lab.options.nodes(), 1, tasks, percentDown / 100.0),
                InputFormat.MUSTER,
                Workload.WHOLE_STORY);
        JsonNode last;
        try (Stream<String> lines = Files.lines(placed.file())) {
            last = new ObjectMapper()
                    .readTree(lines.reduce((earlier, later) -> later).orElseThrow());
        }
        long end = Instant.parse(last.get("time").asText()).toEpochMilli();
        Path file = Files.copy(placed.file(), lab.file("requests-to-" + name + ".jsonl"));
        try (Writer out = Files.newBufferedWriter(file, StandardOpenOption.APPEND)) {
            for (int i = 1; i <= requests; i++) {
                out.write(REQUEST.formatted(end + i, i, last.get("group").asText()));
            }
        }
        return new Case(placed, new Workload(file, InputFormat.MUSTER, placed.truth()), new Samples());
    }
}
