package dev.muster.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.muster.bench.workload.Counts;
import dev.muster.bench.workload.Truth;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the baseline Rows writes beyond {@link FinalCounts} against the generator's books. Those name no task, so
 * {@code runs} is recounted against them, and then stands for them where a job meets a node.
 */
final class FinalRows {
    record Run(String namespace, String job, String task, String node, String state, boolean serving) {
        String jobKey() {
            return key(namespace, job);
        }

        Counts counts() {
            return switch (state) {
                case "succeeded", "killed" -> new Counts(0, 1, 0);
                case "failed", "lost" -> new Counts(0, 0, 1);
                default -> new Counts(1, 0, 0);
            };
        }
    }

    record Placement(String namespace, String job, String node, long serving) {}

    record Group(String namespace, String job, @Nullable String type, long desired, long available, boolean deleted) {
        String jobKey() {
            return key(namespace, job);
        }
    }

    record Node(String node, @Nullable List<String> jobs) {}

    /** Instances of a service. */
    private record Figures(long desired, long available) {
        /** By Muster's default: a quarter may be missing, rounded up, but never all. */
        boolean overBudget() {
            return available == 0 || desired - available > Math.ceil(desired / 4.0);
        }
    }

    private FinalRows() {}

    static void check(Path output, Truth truth) throws IOException {
        Collection<Run> runs = last(output.resolve("runs"), Run.class, Run::task);
        List<Run> active =
                runs.stream().filter(run -> run.counts().active() > 0).toList();
        List<Run> serving = runs.stream().filter(Run::serving).toList();
        compare("job", runs.stream().collect(toMap(Run::jobKey, Run::counts, Counts::plus)), truth.jobs());
        compare("serving job", serving.stream().collect(groupingBy(Run::jobKey, counting())), truth.servingByJob());
        compare("node", active.stream().collect(groupingBy(Run::node, counting())), truth.activeByNode());

        Function<Placement, String> place = row -> key(row.namespace(), row.job(), row.node());
        compare(
                "placement",
                last(output.resolve("client-status"), Placement.class, place).stream()
                        .collect(toMap(place, Placement::serving)),
                runs.stream()
                        .collect(groupingBy(
                                run -> key(run.jobKey(), run.node()), summingLong(run -> run.serving() ? 1 : 0))));
        compare(
                "node's job list",
                last(output.resolve("node-status"), Node.class, Node::node).stream()
                        .filter(row -> row.jobs() != null)
                        .collect(toMap(Node::node, row -> new TreeSet<>(row.jobs()))),
                active.stream().collect(groupingBy(Run::node, mapping(Run::jobKey, toCollection(TreeSet::new)))));

        Map<String, Figures> services = new HashMap<>();
        truth.desiredByService()
                .forEach((job, desired) -> services.put(
                        job, new Figures(desired, truth.servingByJob().getOrDefault(job, 0L))));
        compare("service", services(output.resolve("job-stats")), services);
        services.values().removeIf(figures -> !figures.overBudget());
        compare("over-budget service", services(output.resolve("over-budget")), services);
    }

    /** Only services are ever over budget, so that table has no type. */
    private static Map<String, Figures> services(Path table) throws IOException {
        return last(table, Group.class, Group::jobKey).stream()
                .filter(row ->
                        !row.deleted() && (row.type() == null || row.type().equals("service")))
                .collect(toMap(Group::jobKey, row -> new Figures(row.desired(), row.available())));
    }

    private static <T> Collection<T> last(Path table, Class<T> type, Function<T, String> key) throws IOException {
        Map<String, T> rows = new HashMap<>();
        FinalCounts.read(table, type, row -> rows.put(key.apply(row), row));
        return rows.values();
    }

    private static String key(String... names) {
        return String.join("/", names);
    }

    private static <V> void compare(String kind, Map<String, V> found, Map<String, V> right) {
        FinalCounts.compare(Contender.ROWS, kind, found, right);
    }
}
