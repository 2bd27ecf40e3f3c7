package dev.muster.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.bench.workload.Counts;
import dev.muster.bench.workload.Truth;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds a job's output against the generator's books. The output may be gigabytes, so it is read as a stream. */
final class FinalCounts {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /** The baselines use Muster's names. They have no {@code seq}, so there a key's last line wins. */
    record Line(
            long seq,
            boolean deleted,
            String namespace,
            String job,
            String node,
            long active,
            long finished,
            long failed,
            long activeTasks) {
        String jobKey() {
            return namespace + "/" + job;
        }
    }

    private FinalCounts() {}

    static void check(Contender contender, Path output, Truth truth) throws IOException {
        if (!rows(output.resolve("rejects"), line -> "").isEmpty()) {
            throw new BenchFailure(contender + " rejected some of the input");
        }
        Map<String, Counts> jobs = new HashMap<>();
        rows(output.resolve("job-stats"), Line::jobKey)
                .forEach((job, row) -> jobs.put(job, new Counts(row.active(), row.finished(), row.failed())));
        jobs.values().removeIf(Counts.NONE::equals);
        compare(contender, "job", jobs, truth.jobs());
        if (contender != Contender.COUNTS) {
            checkNodes(contender, output, truth);
        }
        if (contender == Contender.ROWS) {
            FinalRows.check(output, truth);
        }
    }

    /** Only active tasks count here, so this holds also when ended ones have expired. */
    static void checkNodes(Contender contender, Path output, Truth truth) throws IOException {
        Map<String, Long> nodes = new HashMap<>();
        rows(output.resolve("node-status"), Line::node).forEach((node, row) -> nodes.put(node, row.activeTasks()));
        nodes.values().removeIf(active -> active == 0);
        compare(contender, "node", nodes, truth.activeByNode());
    }

    private static Map<String, Line> rows(Path stream, Function<Line, String> key) throws IOException {
        Map<String, Line> rows = new HashMap<>();
        read(
                stream,
                Line.class,
                line -> rows.merge(key.apply(line), line, (kept, next) -> next.seq() >= kept.seq() ? next : kept));
        rows.values().removeIf(Line::deleted);
        return rows;
    }

    /** Gives each file's lines in their order. */
    static <T> void read(Path stream, Class<T> type, Consumer<T> reader) throws IOException {
        if (!Files.exists(stream)) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(stream, "*.jsonl")) {
            for (Path file : files) {
                try (MappingIterator<T> lines = JSON.readerFor(type).readValues(file.toFile())) {
                    while (lines.hasNextValue()) {
                        reader.accept(lines.nextValue());
                    }
                }
            }
        }
    }

    static <V> void compare(Contender contender, String kind, Map<String, V> found, Map<String, V> right) {
        SortedSet<String> wrong = new TreeSet<>(found.keySet());
        wrong.addAll(right.keySet());
        wrong.removeIf(key -> Objects.equals(found.get(key), right.get(key)));
        if (!wrong.isEmpty()) {
            String first = wrong.first();
            throw new BenchFailure("%s has wrong counts for %d of %d %ss; %s has %s, and should have %s"
                    .formatted(contender, wrong.size(), right.size(), kind, first, found.get(first), right.get(first)));
        }
    }
}
