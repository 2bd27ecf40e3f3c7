package dev.muster.log.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Muster's output, once or again and again. Each reading takes only what is new. It is for one thread. */
public final class OutputReader implements AutoCloseable {
    /** The streams of current state without which no view is true. */
    static final Set<StreamName> ESSENTIAL = Set.of(
            StreamName.JOB_STATS,
            StreamName.CLIENT_STATUS,
            StreamName.JOB_COVERAGE,
            StreamName.PARENT_STATS,
            StreamName.NODE_STATUS,
            StreamName.DEVICE_STATS,
            StreamName.SLA_VIOLATIONS);

    /** The streams that only explain the others. Old output lacks them, so their loss is {@link Cluster#rulesDoubt}. */
    private static final Set<StreamName> EXPLAINING = Set.of(StreamName.RULE_STATES, StreamName.RULE_SETTINGS);

    /** The streams that hold current state. */
    public static final Set<StreamName> STATE = Stream.of(ESSENTIAL, EXPLAINING, Set.of(StreamName.MAINTENANCE))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    /** The streams whose replaced records are needed too, to add up counters. */
    private static final Set<StreamName> HISTORY = Set.of(StreamName.RUNS, StreamName.JOB_STATS);

    /** The rows that a {@code sources} row covers: those of its epoch, in streams that are written. */
    private record Scope(long epoch, List<String> omitted) {
        boolean covers(Header header) {
            return header.epoch() == epoch
                    && !omitted.contains(header.streamName().toString());
        }
    }

    private final Feed feed;
    private final @Nullable String onlyCluster;
    private final Duration staleAfter;

    private final StreamTable sources;
    private final Map<StreamName, StreamTable> tables = new EnumMap<>(StreamName.class);
    private final Map<StreamName, Feed.Listener> listeners = new EnumMap<>(StreamName.class);
    private Map<String, Scope> indexedScopes = Map.of();

    /** For each set of streams that was asked for, its rows by cluster, until one of those streams changes. */
    private final Map<Set<StreamName>, Map<String, Rows>> indexes = new HashMap<>();

    /** By stream and cluster. All sets of streams share them. */
    private final Map<StreamName, Map<String, JobIndex>> jobIndexes = new EnumMap<>(StreamName.class);

    private @Nullable RecentRuns followed;
    private boolean readBefore;
    private boolean complete;

    OutputReader(Feed feed, Settings settings, Set<StreamName> topics, Duration staleAfter) {
        this.feed = feed;
        this.onlyCluster = settings.cluster();
        this.staleAfter = staleAfter;

        sources = new StreamTable(StreamName.SOURCES, settings.cluster());
        topics.forEach(streamName -> tables.put(streamName, new StreamTable(streamName, settings.cluster())));
        listeners.putAll(tables);
    }

    /**
     * Opens the output that the settings name.
     *
     * @param topics the streams to read beside {@code sources}
     * @throws BadSetting if they name none, or a folder that does not exist
     */
    public static OutputReader open(Settings settings, Set<StreamName> topics, Duration staleAfter) throws IOException {
        return new OutputReader(feed(settings), settings, topics, staleAfter);
    }

    static Feed feed(Settings settings) throws IOException {
        if (settings.from() instanceof Endpoint.Kafka kafka) {
            return KafkaFeed.open(kafka, settings.kafka());
        }
        if (!(settings.from() instanceof Endpoint.Local local)) {
            throw new BadSetting("--from must name Muster's output: a folder or kafka://HOST:PORT/PREFIX");
        }
        Path folder = Path.of(local.path());
        if (!Files.isDirectory(folder)) {
            throw new BadSetting("--from " + folder + ": no such folder");
        }
        return new FolderFeed(folder);
    }

    /**
     * Makes later reads include {@code runs}, and pass each new version of a run or job to the observer. The first read
     * may pass only the newest version of each, unless the output is that of a finished replay.
     */
    public RecentRuns followHistory(Consumer<OutputRecord> observer) {
        requireNonNull(tables.get(StreamName.JOB_STATS)).observe(observer);
        RecentRuns runs = new RecentRuns();
        listeners.put(StreamName.RUNS, new RunsListener(runs, List.of(), false, observer));
        followed = runs;
        return runs;
    }

    /** Whether the observer of {@link #followHistory} is known to miss records, even of a finished replay. */
    public boolean historyCompacted() throws IOException {
        return feed.compacted(StreamName.RUNS) || feed.compacted(StreamName.JOB_STATS);
    }

    /** Goes through the {@code runs} stream, once, for the recent runs of the job or node with this id. */
    public RecentRuns runsMentioning(String id) throws IOException {
        return search(List.of(id), false);
    }

    /** The same for one of several ids, and also through a folder's older runs. */
    public RecentRuns allRunsMentioning(String... ids) throws IOException {
        return search(List.of(ids), true);
    }

    private RecentRuns search(List<String> ids, boolean anyAge) throws IOException {
        RecentRuns runs = new RecentRuns();
        RunsListener listener = new RunsListener(runs, ids, anyAge, record -> {});
        feed.read(Map.of(StreamName.RUNS, listener), HISTORY, Duration.ZERO);
        return runs;
    }

    /** Adds the new {@code sla-stats} rows to a table. The reader keeps the position, so always pass the same one. */
    public void readSla(SlaTable table, Days days) throws IOException {
        table.update(feed, days);
    }

    /**
     * Reads the backlog, so that the next {@link #read} is quick. Otherwise the {@code sources} row, which is read
     * first, would look stale by the end of a large output.
     */
    public OutputReader catchUp() throws IOException {
        readSources();
        readRows(Duration.ZERO);
        return this;
    }

    /** Reads {@code sources} and then the rest to its end, so that the rows are at least as new as it says. */
    public Snapshot read() throws IOException {
        return read(tables.keySet(), staleAfter, staleAfter);
    }

    /**
     * The same, with the rows and doubts of a reader that has only some of the streams.
     *
     * @param timeout how long to wait for open Kafka transactions
     */
    public Snapshot read(Set<StreamName> streams, Duration staleAfter, Duration timeout) throws IOException {
        advance(staleAfter, timeout);
        return snapshot(streams, staleAfter);
    }

    /** The first half of a {@link #read}: takes what is new, of all its streams. */
    public void advance(Duration staleAfter, Duration timeout) throws IOException {
        readSources();
        // Open transactions are awaited only while a Muster is live. One that has stopped may never commit them.
        complete = readRows(anyLive(staleAfter) ? timeout : Duration.ZERO);
    }

    private boolean anyLive(Duration staleAfter) {
        return sources.rows().stream()
                .anyMatch(record -> Freshness.judge((SourcesRow) record.row(), null, Instant.now(), staleAfter)
                        .live());
    }

    /** The second half, which may be repeated for other streams. The last {@link #advance} must have succeeded. */
    public Snapshot snapshot(Set<StreamName> streams, Duration staleAfter) throws IOException {
        Optional<String> doubt = Stream.concat(
                        Stream.of(sources), essential(streams).stream().map(tables::get))
                .flatMap(table -> table.damage().stream())
                .findFirst();
        if (!complete && anyLive(staleAfter)) {
            doubt = Optional.of("an open Kafka transaction hides the newest records");
        }
        Snapshot snapshot = new Snapshot(clusters(streams), doubt.orElse(null), staleAfter);
        if (followed != null) {
            followed.forgetLeftovers(snapshot);
        }
        return snapshot;
    }

    private void readSources() throws IOException {
        feed.read(Map.of(StreamName.SOURCES, sources), Set.of(), Duration.ZERO);
    }

    private boolean readRows(Duration timeout) throws IOException {
        boolean replayed = sources.rows().stream()
                .anyMatch(record -> record.row() instanceof SourcesRow row && row.state() == SourceState.ENDED);
        boolean allVersions = followed != null && (readBefore || replayed);
        readBefore = true;
        return feed.read(listeners, allVersions ? HISTORY : Set.of(), timeout);
    }

    private List<Cluster> clusters(Set<StreamName> streams) throws IOException {
        sources.endPass();
        Map<String, OutputRecord> heads = new HashMap<>();
        Map<String, Scope> scopes = new HashMap<>();
        for (OutputRecord record : sources.rows()) {
            heads.put(record.header().cluster(), record);
            List<String> omitted = ((SourcesRow) requireNonNull(record.row())).omitted();
            scopes.put(
                    record.header().cluster(),
                    new Scope(record.header().epoch(), requireNonNullElse(omitted, List.of())));
        }
        if (!scopes.equals(indexedScopes)) {
            indexes.clear();
            jobIndexes.clear();
            indexedScopes = scopes;
        }
        tables.forEach((streamName, table) -> {
            Optional<List<StreamTable.Change>> changes = table.changes();
            if (table.endPass()) {
                jobIndexes.computeIfPresent(
                        streamName,
                        (unused, before) -> changes.map(
                                        known -> JobIndex.patched(before, table, known, this::isCurrent))
                                .orElse(null));
                indexes.keySet().removeIf(indexed -> indexed.contains(streamName));
            }
        });
        Map<String, Rows> indexed = indexes.computeIfAbsent(streams, unused -> index(streams));
        List<Cluster> clusters = new ArrayList<>();
        indexed.forEach((name, rows) -> {
            OutputRecord head = heads.get(name);
            clusters.add(
                    head == null
                            ? new Cluster(name, null, null, rows, null, null)
                            : new Cluster(
                                    name,
                                    head.header(),
                                    (SourcesRow) head.row(),
                                    rows,
                                    loss(head, essential(streams)),
                                    rulesDoubt(head, streams)));
        });
        if (clusters.isEmpty()) {
            String name = onlyCluster != null ? onlyCluster : feed.claimedBy();
            clusters.add(Cluster.unknown(name));
        }
        return clusters;
    }

    /** Of some streams, those whose loss puts all answers in doubt. */
    private static List<StreamName> essential(Set<StreamName> streams) {
        return streams.stream()
                .sorted()
                .filter(streamName -> !EXPLAINING.contains(streamName) && streamName != StreamName.MAINTENANCE)
                .toList();
    }

    private @Nullable String rulesDoubt(OutputRecord head, Set<StreamName> read) {
        List<StreamName> streams =
                read.stream().filter(EXPLAINING::contains).sorted().toList();
        for (StreamName streamName : streams) {
            Optional<String> damage = requireNonNull(tables.get(streamName)).damage();
            if (damage.isPresent() || feed.lacks(streamName)) {
                return damage.orElse("the topic of " + streamName + " is missing");
            }
        }
        return loss(head, streams);
    }

    private @Nullable String loss(OutputRecord head, List<StreamName> streams) {
        String omission = ((SourcesRow) requireNonNull(head.row())).omission(streams);
        if (omission != null) {
            return omission;
        }
        List<String> emptied = streams.stream()
                .filter(streamName -> feed.emptied(streamName, head.header().key()))
                .map(StreamName::toString)
                .toList();
        return emptied.isEmpty()
                ? null
                : "records of " + SummaryText.list(emptied)
                        + " were deleted, and Muster has not written them again yet";
    }

    private boolean isCurrent(Header header) {
        Scope scope = indexedScopes.get(header.cluster());
        return scope == null || scope.covers(header);
    }

    private Map<String, Rows> index(Set<StreamName> streams) {
        Map<String, Rows.Content> current = new HashMap<>();
        Function<String, Rows.Content> of = name -> current.computeIfAbsent(name, unused -> new Rows.Content());
        indexedScopes.keySet().forEach(name -> current.put(name, new Rows.Content()));
        for (StreamName streamName : streams) {
            StreamTable table = requireNonNull(tables.get(streamName));
            if (JobIndex.STREAMS.contains(streamName)) {
                jobIndexes
                        .computeIfAbsent(streamName, unused -> JobIndex.of(table, this::isCurrent))
                        .forEach((name, index) -> of.apply(name).indexes().put(streamName, index));
            } else {
                table.rows().stream()
                        .filter(record -> isCurrent(record.header()))
                        .forEach(record ->
                                of.apply(record.header().cluster()).records().add(record));
                table.deferred()
                        .filter(rows -> isCurrent(rows.origin()))
                        .ifPresent(rows ->
                                of.apply(rows.origin().cluster()).deferred().add(rows));
            }
        }
        Map<String, Rows> result = new TreeMap<>(TextOrder.CODE_POINTS);
        current.forEach((name, rows) -> result.put(name, new Rows(rows)));
        return result;
    }

    @Override
    public void close() {
        feed.close();
    }
}
