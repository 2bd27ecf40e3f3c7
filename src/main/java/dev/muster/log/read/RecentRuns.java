package dev.muster.log.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Header;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tasks that have not ended and the latest that have. The whole {@code runs} stream would not fit in memory. */
public final class RecentRuns {
    static final int MAX_ENDED = 50_000;

    private final NewestByKey<String, OutputRecord> open = new NewestByKey<>();
    private final NewestByKey<String, OutputRecord> ended = NewestByKey.inOrder();

    /** For each cluster and epoch, a header that is no later than any of its open runs. */
    private final Map<Epoch, Header> earliest = new HashMap<>();

    private record Epoch(String cluster, long epoch) {}

    RecentRuns() {}

    /** Keeps the record unless the known one is newer, and says whether it did. */
    synchronized boolean add(OutputRecord record) {
        String key = record.header().key();
        if (!(record.row() instanceof RunRow run) || open.isStale(key, record) || ended.isStale(key, record)) {
            return false;
        }
        open.forget(key);
        ended.forget(key);
        (hasEnded(run) ? ended : open).put(key, record);
        note(record.header());
        if (ended.records().size() > MAX_ENDED) {
            ended.forget(ended.keys().iterator().next());
        }
        return true;
    }

    private void note(Header header) {
        earliest.merge(
                new Epoch(header.cluster(), header.epoch()),
                header,
                (known, next) -> next.time().isBefore(known.time()) ? next : known);
    }

    synchronized void clear() {
        earliest.clear();
        open.clear();
        ended.clear();
    }

    /** Forgets the tasks that an earlier epoch left open: no record will ever end them. */
    synchronized void forgetLeftovers(Snapshot snapshot) {
        if (earliest.values().stream().anyMatch(snapshot::supersedes)) {
            open.records().removeIf(record -> snapshot.supersedes(record.header()));
            earliest.clear();
            open.records().forEach(record -> note(record.header()));
        }
    }

    /** The matching runs: those that go on first, and within both kinds the latest first. */
    public synchronized List<RunRow> of(Cluster cluster, Predicate<RunRow> wanted) {
        if (cluster.omission(StreamName.RUNS) != null) {
            return List.of();
        }
        return Stream.concat(open.records().stream(), ended.records().stream())
                .filter(record -> cluster.owns(record.header()))
                .map(record -> (RunRow) requireNonNull(record.row()))
                .filter(wanted)
                .sorted(Comparator.comparing(RecentRuns::hasEnded)
                        .thenComparing(run -> requireNonNullElse(run.ended(), run.created()), Comparator.reverseOrder())
                        .thenComparing(RunRow::task))
                .toList();
    }

    public static boolean hasEnded(RunRow run) {
        return run.state() == null ? run.ended() != null : run.state().ended();
    }
}
