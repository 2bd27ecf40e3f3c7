package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's rows of {@code job-stats} or of {@code client-status}. Those are nearly all rows and change all the time,
 * so a reading patches a copy of the last index, which shares its untouched lists. A published index never changes.
 */
final class JobIndex {
    static final Set<StreamName> STREAMS = Set.of(StreamName.JOB_STATS, StreamName.CLIENT_STATUS);
    static final JobIndex EMPTY = new JobIndex();

    private final Map<JobId, KnownJob> jobs = new LinkedHashMap<>();
    private final Map<JobId, List<ClientStatusRow>> byJob = new HashMap<>();
    private final Map<String, List<ClientStatusRow>> byNode = new HashMap<>();
    private @Nullable DeferredRows deferred;
    private @Nullable Instant newestParsed;

    private JobIndex() {}

    /** Indexes a table's current rows, by cluster. */
    static Map<String, JobIndex> of(StreamTable table, Predicate<Header> current) {
        List<StreamTable.Change> all = table.rows().stream()
                .map(record -> new StreamTable.Change(null, record))
                .toList();
        Map<String, JobIndex> indexes = patched(Map.of(), table, all, current);
        for (JobIndex index : indexes.values()) {
            DeferredRows rows = index.deferred;
            if (rows != null && rows.origin().streamName() == StreamName.JOB_STATS) {
                rows.slots().mapToObj(rows::job).forEach(job -> index.jobs.put(job.id(), job));
            }
        }
        return indexes;
    }

    /** Gives the indexes of a table after these changes, from those before them. */
    static Map<String, JobIndex> patched(
            Map<String, JobIndex> before,
            StreamTable table,
            List<StreamTable.Change> changes,
            Predicate<Header> current) {
        Map<String, JobIndex> after = new HashMap<>();
        before.forEach((cluster, index) -> after.put(cluster, index.copy()));
        Function<Header, JobIndex> indexOf =
                header -> after.computeIfAbsent(header.cluster(), unused -> new JobIndex());
        table.deferred().filter(rows -> current.test(rows.origin())).ifPresent(rows -> {
            indexOf.apply(rows.origin()).deferred = rows;
        });
        for (StreamTable.Change change : changes) {
            OutputRecord old = ifCurrent(change.before(), current);
            OutputRecord next = ifCurrent(change.after(), current);
            OutputRecord either = next == null ? old : next;
            if (either != null) {
                JobIndex index = indexOf.apply(either.header());
                index.replace(old, next, before.getOrDefault(either.header().cluster(), EMPTY));
            }
        }
        after.values().removeIf(index -> index.jobs.isEmpty() && index.byJob.isEmpty() && index.deferred == null);
        return after;
    }

    private static @Nullable OutputRecord ifCurrent(@Nullable OutputRecord record, Predicate<Header> current) {
        return record != null && current.test(record.header()) ? record : null;
    }

    private JobIndex copy() {
        JobIndex copy = new JobIndex();
        copy.jobs.putAll(jobs);
        copy.byJob.putAll(byJob);
        copy.byNode.putAll(byNode);
        copy.newestParsed = newestParsed;
        return copy;
    }

    /** The two records have one key, and one of them may be null. */
    private void replace(@Nullable OutputRecord old, @Nullable OutputRecord next, JobIndex published) {
        Row row = requireNonNull(next == null ? old : next).row();
        if (row instanceof ClientStatusRow placed) {
            ClientStatusRow gone = old == null ? null : (ClientStatusRow) old.row();
            ClientStatusRow come = next == null ? null : placed;
            replace(byJob, published.byJob, Rows.id(placed), gone, come);
            replace(byNode, published.byNode, placed.node(), gone, come);
        } else if (row instanceof JobStatsRow job) {
            jobs.compute(Rows.id(job), (id, known) -> next == null ? null : KnownJob.of(job));
        }
        if (next != null && (newestParsed == null || next.header().time().isAfter(newestParsed))) {
            newestParsed = next.header().time();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Only the very list of the published index must not change.
    private static <K> void replace(
            Map<K, List<ClientStatusRow>> lists,
            Map<K, List<ClientStatusRow>> published,
            K key,
            @Nullable ClientStatusRow gone,
            @Nullable ClientStatusRow come) {
        lists.compute(key, (unused, known) -> {
            List<ClientStatusRow> rows =
                    known == null ? new ArrayList<>() : known == published.get(key) ? new ArrayList<>(known) : known;
            if (gone != null) {
                rows.removeIf(each -> each == gone);
            }
            if (come != null) {
                rows.add(come);
            }
            return rows.isEmpty() ? null : rows;
        });
    }

    Map<JobId, KnownJob> jobs() {
        return Collections.unmodifiableMap(jobs);
    }

    Stream<ClientStatusRow> placements(JobId job) {
        return placed(byJob.get(job), rows -> rows.beginningWith(List.of(job.namespace(), job.job())));
    }

    Stream<ClientStatusRow> placementsOn(String node) {
        return placed(byNode.get(node), rows -> rows.endingWith(node));
    }

    private Stream<ClientStatusRow> placed(
            @Nullable Collection<ClientStatusRow> parsed, Function<DeferredRows, Stream<Row>> unparsed) {
        Stream<ClientStatusRow> first = parsed == null ? Stream.empty() : parsed.stream();
        return deferred == null
                ? first
                : Stream.concat(first, unparsed.apply(deferred).map(ClientStatusRow.class::cast));
    }

    /** At least the ids of all nodes that have a placement. */
    Stream<String> nodes() {
        return Stream.concat(
                byNode.keySet().stream(), Stream.ofNullable(deferred).flatMap(DeferredRows::ends));
    }

    /** Clock times of its records, among them the newest. */
    Stream<Instant> times() {
        return Stream.concat(
                Stream.ofNullable(newestParsed), Stream.ofNullable(deferred).flatMap(DeferredRows::times));
    }
}
