package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownJob;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        return jobs(snapshot, cluster -> List.of(), text);
    }

    /** The same among the current jobs and some more of each cluster, such as those that have been removed. */
    public static List<Match<JobId>> jobs(Snapshot snapshot, Function<Cluster, Collection<JobId>> more, String text) {
        return jobs(jobsAnd(snapshot, more, text), text);
    }

    /** Matches whole ids and names. A link to {@code web}, once that is removed, must not open {@code web-2}. */
    public static List<Match<JobId>> exactJobs(Snapshot snapshot, String text) {
        return exactly(jobsAnd(snapshot, cluster -> List.of(), text), text);
    }

    /**
     * The jobs with this id, with or without its namespace, that runs or episodes mention. Those outlast a job that is
     * removed, and its removal is what {@code required} pages for.
     */
    public static List<Match<JobId>> formerJobs(Snapshot snapshot, RecentRuns runs, String text) {
        Predicate<JobId> named = job -> job.job().equals(text) || job.toString().equals(text);
        return candidates(
                snapshot.clusters(),
                cluster -> Stream.concat(
                                runs.of(cluster, run -> text.endsWith(run.job())).stream()
                                        .map(RunSummary::job),
                                cluster.rows().episodes().stream()
                                        .flatMap(episode -> Stream.ofNullable(
                                                episode.subject().jobId())))
                        .filter(named)
                        .distinct(),
                JobId::toString);
    }

    /** The current jobs and some more of each cluster, as far as their id or name may begin with this text. */
    public static List<Match<JobId>> jobsAnd(
            Snapshot snapshot, Function<Cluster, Collection<JobId>> more, String start) {
        return candidates(
                snapshot.clusters(),
                cluster -> Stream.concat(
                                jobsBegunBy(cluster, start),
                                Stream.concat(cluster.rows().parents().keySet().stream(), more.apply(cluster).stream())
                                        .filter(id -> mayBegin(id.namespace(), id.job(), start)))
                        .distinct(),
                JobId::toString);
    }

    private static Stream<JobId> jobsBegunBy(Cluster cluster, String start) {
        return cluster.rows().knownJobs().values().stream()
                .filter(job -> mayBegin(job.id().namespace(), job.id().job(), start)
                        || (job.name() != null && mayBegin(job.id().namespace(), job.name(), start)))
                .map(KnownJob::id);
    }

    /** True if the name begins so, with or without its namespace. It builds no string, since it sees every job. */
    private static boolean mayBegin(String namespace, String name, String start) {
        int offset = namespace.length() + 1;
        return name.startsWith(start)
                || namespace.startsWith(start)
                || (start.startsWith(namespace) && name.regionMatches(0, start, offset, start.length() - offset));
    }

    public static List<Match<JobId>> jobs(List<Match<JobId>> all, String text) {
        Predicate<Match<JobId>> starts =
                job -> Stream.concat(Stream.of(job.id()), names(job)).anyMatch(name -> name.startsWith(text));
        return best(
                all,
                List.of(
                        job -> job.id().equals(text),
                        job -> names(job).anyMatch(text::equals),
                        // A Nomad child's id starts with its parent's, so a prefix of the parent would also match every
                        // child.
                        starts.and(job -> job.cluster().rows().parents().containsKey(job.value()) || !isChild(job)),
                        starts));
    }

    private static boolean isChild(Match<JobId> match) {
        KnownJob job = match.cluster().rows().knownJobs().get(match.value());
        return job != null && job.parent() != null && job.id().job().startsWith(job.parent());
    }

    /** Matches a cluster's jobs by their whole id or name, with or without the namespace. */
    public static List<Match<JobId>> exactJobs(Cluster cluster, String text) {
        return exactly(candidates(List.of(cluster), own -> jobsBegunBy(own, text), JobId::toString), text);
    }

    private static List<Match<JobId>> exactly(List<Match<JobId>> all, String text) {
        return best(all, List.of(job -> job.id().equals(text), job -> names(job).anyMatch(text::equals)));
    }

    private static Stream<String> names(Match<JobId> job) {
        String title = job.cluster().rows().jobName(job.value());
        return Stream.of(
                job.value().job(),
                title,
                title.substring(job.value().namespace().length() + 1));
    }

    /** A name means the live node, and not the one that it has replaced. */
    public static List<Match<KnownNode>> nodes(Snapshot snapshot, String text) {
        return best(
                allNodes(snapshot),
                List.of(
                        node -> node.id().equals(text),
                        node -> node.value().name().equals(text)
                                && !node.value().replaced(),
                        node -> node.value().name().equals(text),
                        node -> (node.value().name().startsWith(text)
                                        && !node.value().replaced())
                                || node.id().startsWith(text),
                        node -> node.id().startsWith(text)
                                || node.value().name().startsWith(text)));
    }

    /**
     * Matches whole ids and names, and short UUIDs. A script that asks about {@code rack-1} must not get {@code
     * rack-10}. It may ask about a whole fleet, so the nodes are indexed once.
     */
    public static Function<String, List<Match<KnownNode>>> exactNodes(Snapshot snapshot) {
        List<Match<KnownNode>> all = allNodes(snapshot);
        Map<String, List<Match<KnownNode>>> index = new HashMap<>(
                all.stream().collect(Collectors.groupingBy(node -> node.value().name())));
        index.putAll(all.stream()
                .filter(node -> !node.value().replaced())
                .collect(Collectors.groupingBy(node -> node.value().name())));
        index.putAll(all.stream().collect(Collectors.groupingBy(Match::id)));
        return text -> {
            if (index.containsKey(text) || !SHORT_UUID.matcher(text).matches()) {
                return index.getOrDefault(text, List.of());
            }
            return all.stream()
                    .filter(node -> node.id().startsWith(text)
                            && Display.UUID.matcher(node.id()).matches())
                    .toList();
        };
    }

    /**
     * The nodes with this id or name that runs or episodes mention. Those outlast a node's rows, which end with its
     * last task where the scheduler reports no nodes.
     */
    public static List<Match<KnownNode>> formerNodes(Snapshot snapshot, RecentRuns runs, String text) {
        return candidates(
                snapshot.clusters(),
                cluster -> {
                    Map<String, KnownNode> found = new TreeMap<>();
                    BiConsumer<@Nullable String, @Nullable String> mention = (id, name) -> {
                        if (id != null && (id.equals(text) || text.equals(name))) {
                            found.putIfAbsent(id, new KnownNode(id, requireNonNullElse(name, id), null));
                        }
                    };
                    runs.of(cluster, run -> text.equals(run.node()) || text.equals(run.nodeName()))
                            .forEach(run -> mention.accept(run.node(), run.nodeName()));
                    cluster.rows().episodes().forEach(episode -> mention.accept(episode.node(), episode.nodeName()));
                    // A node that has been renamed is still known by its id.
                    return found.values().stream()
                            .map(node -> cluster.rows().nodes().getOrDefault(node.id(), node));
                },
                KnownNode::id);
    }

    private static List<Match<KnownNode>> allNodes(Snapshot snapshot) {
        return candidates(snapshot.clusters(), cluster -> cluster.rows().nodes().values().stream(), KnownNode::id);
    }

    public static List<Match<String>> queues(Snapshot snapshot, String text) {
        return best(
                candidates(
                        snapshot.clusters(),
                        cluster -> cluster.rows().jobs().values().stream()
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
            List<Cluster> clusters, Function<Cluster, Stream<T>> values, Function<T, String> id) {
        return clusters.stream()
                .flatMap(cluster -> values.apply(cluster).map(each -> new Match<>(cluster, each, id.apply(each))))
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
