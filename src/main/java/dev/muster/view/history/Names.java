package dev.muster.view.history;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.log.OutputRecord;
import dev.muster.log.read.ChangeLog;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import dev.muster.view.report.Lookup;
import dev.muster.view.report.Lookup.Match;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the job and node that a user has named. A whole name of the present is taken at once. Any other is also looked for
 * in the period's rows, which costs a reading: a removed {@code web} must not be taken for the start of {@code web-2}.
 */
record Names(Snapshot snapshot, ChangeLog log) {
    /**
     * One focus for each cluster, or only for that of the job or node.
     *
     * @throws BadSetting if a name does not mean exactly one
     */
    List<Focus> focus(@Nullable String jobName, @Nullable String nodeName) throws IOException {
        Match<JobId> job = jobName == null ? null : job(jobName);
        Match<KnownNode> node = nodeName == null ? null : node(nodeName);
        List<Focus> focus = snapshot.clusters().stream()
                .filter(cluster -> Stream.of(job, node).allMatch(match -> match == null || isOf(match, cluster)))
                .map(cluster ->
                        new Focus(cluster, job == null ? null : job.value(), node == null ? null : node.value()))
                .toList();
        if (focus.isEmpty()) {
            throw new BadSetting("the job and the node are in different clusters");
        }
        return focus;
    }

    private static boolean isOf(Match<?> match, Cluster cluster) {
        return match.cluster().name().equals(cluster.name());
    }

    private Match<JobId> job(String text) throws IOException {
        List<Match<JobId>> matches = Lookup.exactJobs(snapshot, text);
        if (matches.isEmpty()) {
            Map<String, Set<JobId>> past = past(
                    StreamName.JOB_STATS, Names::jobOf, job -> job.toString().contains(text));
            matches = Lookup.jobs(snapshot, cluster -> past.getOrDefault(cluster.name(), Set.of()), text);
        }
        return only("job", text, matches);
    }

    private Match<KnownNode> node(String text) throws IOException {
        List<Match<KnownNode>> matches = Lookup.exactNodes(snapshot).apply(text);
        if (matches.isEmpty()) {
            Map<String, Set<KnownNode>> past = past(
                    StreamName.NODE_STATUS,
                    Names::nodeOf,
                    node -> text.equals(node.name())
                            || text.equals(node.id())
                            || text.equals(Display.shortId(node.id())));
            matches = snapshot.clusters().stream()
                    .flatMap(cluster -> past.getOrDefault(cluster.name(), Set.of()).stream()
                            .limit(1)
                            .map(node -> new Match<>(cluster, node, node.id())))
                    .toList();
        }
        return only("node", text, matches.isEmpty() ? Lookup.nodes(snapshot, text) : matches);
    }

    private static <T> Match<T> only(String kind, String text, List<Match<T>> matches) {
        if (matches.size() != 1) {
            throw new BadSetting(
                    Lookup.complaint(kind, text, matches) + (matches.isEmpty() ? ", now or in this period" : ""));
        }
        return matches.get(0);
    }

    /** By cluster, the wanted subjects of a stream's rows and of the episodes. */
    private <T> Map<String, Set<T>> past(StreamName streamName, Function<Row, Optional<T>> subject, Predicate<T> wanted)
            throws IOException {
        Map<String, Set<T>> found = new HashMap<>();
        Consumer<OutputRecord> note = record -> Optional.ofNullable(record.row())
                .flatMap(subject)
                .filter(wanted)
                .ifPresent(found.computeIfAbsent(record.header().cluster(), unused -> new LinkedHashSet<>())::add);
        log.read(ChangeLog.Watch.of(streamName, key -> true), (before, after) -> note.accept(after));
        log.readEpisodes(note);
        return found;
    }

    private static Optional<JobId> jobOf(Row row) {
        if (row instanceof ViolationRow episode) {
            return Optional.ofNullable(episode.subject().jobId());
        }
        return row instanceof JobStatsRow job ? Optional.of(Rows.id(job)) : Optional.empty();
    }

    private static Optional<KnownNode> nodeOf(Row row) {
        if (row instanceof ViolationRow episode && episode.node() != null) {
            return Optional.of(known(episode.node(), episode.nodeName()));
        }
        return row instanceof NodeRow node ? Optional.of(known(node.node(), node.name())) : Optional.empty();
    }

    private static KnownNode known(String id, @Nullable String name) {
        return new KnownNode(id, requireNonNullElse(name, id), null);
    }
}
