package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.log.RecordLine;
import dev.muster.log.read.PastRecords.Versions;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder's rows as they were at a past time.
 *
 * <p>A live run writes each change within milliseconds. For a time at which it was blind, its rows are what it knew, and
 * the freshness says so. A replay merges many changes into one record, dated at the last. There a row's next record may
 * include a change from before the requested time, so such a row is left out.
 */
public final class Past {
    /** The streams of state that get a record for each change, however fast the input is read. */
    private static final Set<StreamName> NEVER_MERGED =
            Set.of(StreamName.SOURCES, StreamName.SLA_VIOLATIONS, StreamName.JOB_COVERAGE);

    /** They add the violations' summaries of that time and the maintenance windows. Old output lacks them. */
    private static final Set<StreamName> OPTIONAL = Set.of(StreamName.RULE_STATES, StreamName.MAINTENANCE);

    private final Settings settings;
    private final Instant at;
    private final Duration staleAfter;
    private final PastRecords records;
    private final boolean live;
    private final boolean replayed;
    private final boolean merging;

    /** @throws BadSetting if the output cannot tell anything of that time */
    public Past(Settings settings, Instant at, Duration staleAfter) throws IOException {
        if (settings.from() instanceof Endpoint.Kafka) {
            throw new BadSetting(
                    "--at needs a folder: Kafka's topics are compacted, and keep no past versions of a row");
        }
        this.settings = settings;
        this.at = at;
        this.staleAfter = staleAfter;
        SourcesRow latest;
        try (OutputReader present = OutputReader.open(settings, Set.of(), staleAfter)) {
            latest = source(present);
        }
        Instant end = latest != null && latest.state() == SourceState.ENDED ? latest.asOf() : null;
        if (end != null && at.isAfter(end)) {
            throw new BadSetting("--at: the replay ended before then, at " + SummaryText.time(end));
        }
        if (end == null && at.isAfter(Instant.now())) {
            throw new BadSetting("--at: " + SummaryText.time(at) + " is in the future");
        }
        Set<StreamName> streams = EnumSet.of(StreamName.SOURCES);
        streams.addAll(OutputReader.ESSENTIAL);
        records = new PastRecords(
                Path.of(((Endpoint.Local) requireNonNull(settings.from())).path()), at, streams, OPTIONAL);

        SourcesRow then = source(reader(Set.of(), (streamName, row) -> row.before()));
        if (then == null) {
            throw new BadSetting("--at: the output has no record of this cluster as early as " + SummaryText.time(at));
        }
        live = Freshness.judge(then, null, at, staleAfter).live();
        replayed = end != null;
        merging = !live && (replayed || (Boolean.TRUE.equals(then.replay()) && then.state() != SourceState.ENDED));
    }

    /** Reads a time in any spelling that the input takes, which includes the one that the readers print. */
    public static Instant time(String text) {
        try {
            return Fields.of(TextNode.valueOf(text)).time();
        } catch (BadInput e) {
            throw new BadSetting(
                    "--at must be a day and a time with its zone, such as 2026-03-02T03:12Z or 2026-03-02T04:12+01:00");
        }
    }

    /** A folder holds the output of one cluster. */
    private static @Nullable SourcesRow source(OutputReader reader) throws IOException {
        return reader.read().clusters().get(0).source();
    }

    private OutputReader reader(
            Set<StreamName> streams, BiFunction<StreamName, Versions, @Nullable RecordLine> choice) {
        return new OutputReader(records.feed(choice), settings, streams, staleAfter);
    }

    private boolean merged(StreamName streamName, Versions row) {
        return merging
                && !NEVER_MERGED.contains(streamName)
                && row.after() != null
                && (row.before() == null || requireNonNull(row.before().time()).isBefore(at));
    }

    /** Reads the rows that are known, and the runs. */
    public OutputReader reader() {
        Set<StreamName> streams = EnumSet.copyOf(OutputReader.ESSENTIAL);
        streams.addAll(OPTIONAL);
        return reader(streams, (streamName, row) -> merged(streamName, row) ? null : row.before());
    }

    /** For finding jobs and nodes by name. It also has some version of each row that {@link #reader} leaves out. */
    public Snapshot names() throws IOException {
        return reader(OutputReader.ESSENTIAL, (streamName, row) -> merged(streamName, row) ? either(row) : row.before())
                .read();
    }

    private static @Nullable RecordLine either(Versions row) {
        return row.before() == null || row.before().isRemoval() ? row.after() : row.before();
    }

    /** How far the rows of {@link #reader} describe the time. */
    public Freshness freshness(Snapshot known) throws IOException {
        Cluster cluster = known.clusters().get(0);
        SourcesRow source = requireNonNull(cluster.source());
        String doubt = known.doubt() != null ? known.doubt() : cluster.doubt();
        if (doubt == null && !live && !replayed) {
            doubt = (source.asOf() == null
                            ? "Muster had not caught up with its source"
                            : "Muster was not live, and its data was as of " + SummaryText.time(source.asOf()))
                    + (source.problem() == null ? "" : " (" + source.problem() + ")");
        }
        if (doubt == null && !live) {
            doubt = omissionOnResuming(source);
        }
        if (doubt != null) {
            return verdict(Freshness.State.UNKNOWN, "Unknown at " + SummaryText.time(at) + ": " + doubt);
        }
        List<String> leftOut = leftOut();
        return leftOut.isEmpty()
                ? verdict(
                        Freshness.State.PAST,
                        "As it was at " + SummaryText.time(at)
                                + (live ? "" : ", though a replay can merge away a shortfall within budget"))
                : verdict(
                        Freshness.State.PARTIAL,
                        "Partly known at %s: violations and runs are exact, but the replay merged the changes of %s, whose state is left out"
                                .formatted(SummaryText.time(at), SummaryText.list(leftOut)));
    }

    /**
     * Reports streams that the next {@code sources} row omits. A resumed replay applies new settings from where the
     * last run ended, but dates its first {@code sources} row at its first update, so they may already hold at this
     * time.
     */
    private @Nullable String omissionOnResuming(SourcesRow then) throws IOException {
        SourcesRow next = source(reader(Set.of(), (streamName, row) -> row.after()));
        if (next == null || at.equals(then.asOf())) {
            return null;
        }
        return next.omission(Stream.concat(OutputReader.ESSENTIAL.stream(), Stream.of(StreamName.RUNS))
                .filter(streamName -> then.omission(List.of(streamName)) == null)
                .sorted()
                .toList());
    }

    private Freshness verdict(Freshness.State state, String text) {
        return new Freshness(state, at, Duration.between(at, Instant.now()).toSeconds(), text);
    }

    /** The jobs and nodes of which a row is left out. */
    private List<String> leftOut() throws IOException {
        Rows rows = reader(OutputReader.ESSENTIAL, (streamName, row) -> merged(streamName, row) ? either(row) : null)
                .read()
                .clusters()
                .get(0)
                .rows();
        Stream<JobId> placed = rows.nodes().keySet().stream()
                .flatMap(node -> rows.placementsOn(node).stream())
                .map(Rows::id);
        Stream<String> jobs = Stream.of(rows.jobs().keySet().stream(), rows.parents().keySet().stream(), placed)
                .flatMap(ids -> ids.map(rows::jobName));
        Stream<String> nodes = rows.nodes().values().stream()
                .filter(node -> node.row() != null || !rows.devicesOn(node.id()).isEmpty())
                .map(node -> "node " + node.name());
        return Stream.concat(jobs.distinct().sorted(), nodes.sorted()).toList();
    }
}
