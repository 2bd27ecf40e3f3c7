package dev.muster.view.report;

import dev.muster.output.row.JobStatsRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.JobId;
import dev.muster.view.Display;
import dev.muster.view.read.Cluster;
import dev.muster.view.read.KnownNode;
import dev.muster.view.read.Rows;
import dev.muster.view.read.Snapshot;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the jobs or nodes that a typed name refers to. An id wins over a name, and both over a prefix. */
public final class Lookup {
    private static final Pattern SHORT_UUID = Pattern.compile("[0-9a-f]{8}[0-9a-f-]*");

    private Lookup() {}

    /**
     * One thing that a name may mean.
     *
     * @param id what to type to mean only this one
     */
    public record Match<T>(Cluster cluster, T value, String id) {}

    public static List<Match<JobId>> jobs(Snapshot snapshot, String text) {
        List<Match<JobId>> all = candidates(
                snapshot,
                rows -> Stream.concat(rows.jobs().keySet().stream(), rows.parents().keySet().stream())
                        .distinct(),
                JobId::toString);
        Function<Match<JobId>, Stream<String>> names = job -> {
            String title = job.cluster().rows().jobName(job.value());
            return Stream.of(
                    job.value().job(),
                    title,
                    title.substring(job.value().namespace().length() + 1));
        };
        Predicate<Match<JobId>> starts =
                job -> Stream.concat(Stream.of(job.id()), names.apply(job)).anyMatch(name -> name.startsWith(text));
        return best(
                all,
                List.of(
                        job -> job.id().equals(text),
                        job -> names.apply(job).anyMatch(text::equals),
                        // A Nomad child's id starts with its parent's, so a prefix of the parent would also match every
                        // child.
                        starts.and(job -> job.cluster().rows().parents().containsKey(job.value()) || !isChild(job)),
                        starts));
    }

    private static boolean isChild(Match<JobId> match) {
        JobStatsRow job = match.cluster().rows().jobs().get(match.value());
        return job != null && job.parent() != null && job.job().startsWith(job.parent());
    }

    public static List<Match<KnownNode>> nodes(Snapshot snapshot, String text) {
        return nodes(
                snapshot,
                text,
                node -> node.id().startsWith(text) || node.name().startsWith(text));
    }

    /**
     * Matches whole ids and names, and short UUIDs. A script that asks about {@code rack-1} must not get {@code
     * rack-10}.
     */
    public static List<Match<KnownNode>> exactNodes(Snapshot snapshot, String text) {
        boolean shortId = SHORT_UUID.matcher(text).matches();
        return nodes(
                snapshot,
                text,
                node -> shortId
                        && node.id().startsWith(text)
                        && Display.UUID.matcher(node.id()).matches());
    }

    private static List<Match<KnownNode>> nodes(Snapshot snapshot, String text, Predicate<KnownNode> starts) {
        return best(
                candidates(snapshot, rows -> rows.nodes().values().stream(), KnownNode::id),
                List.of(
                        node -> node.id().equals(text),
                        node -> node.value().name().equals(text),
                        node -> starts.test(node.value())));
    }

    public static List<Match<String>> queues(Snapshot snapshot, String text) {
        return best(
                candidates(
                        snapshot,
                        rows -> rows.jobs().values().stream()
                                .map(JobStatsRow::queue)
                                .filter(Objects::nonNull)
                                .distinct(),
                        Function.identity()),
                List.of(queue -> queue.id().equals(text), queue -> queue.id().startsWith(text)));
    }

    /** Says, as a sentence without its full stop, why there is not exactly one match. */
    public static <T> String complaint(String kind, String text, List<Match<T>> matches) {
        if (matches.isEmpty()) {
            return "no " + kind + " \"" + text + "\" is known";
        }
        boolean clustersDiffer =
                matches.stream().map(match -> match.cluster().name()).distinct().count() > 1;
        List<String> ids = matches.stream()
                .map(match -> match.id()
                        + (clustersDiffer ? " (--cluster " + match.cluster().name() + ")" : ""))
                .sorted()
                .toList();
        return "\"" + text + "\" fits " + SummaryText.count(matches.size(), kind) + ": " + SummaryText.list(ids);
    }

    private static <T> List<Match<T>> candidates(
            Snapshot snapshot, Function<Rows, Stream<T>> values, Function<T, String> id) {
        return snapshot.clusters().stream()
                .flatMap(
                        cluster -> values.apply(cluster.rows()).map(each -> new Match<>(cluster, each, id.apply(each))))
                .toList();
    }

    private static <T> List<Match<T>> best(List<Match<T>> candidates, List<Predicate<Match<T>>> tiers) {
        return tiers.stream()
                .map(tier -> candidates.stream().filter(tier).toList())
                .filter(matches -> !matches.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
