package dev.muster.view.history;

import static java.util.Objects.requireNonNullElseGet;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.log.read.ChangeLog;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Period;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.view.ClusterFreshness;
import dev.muster.view.OutputAccess;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Reads a {@link History} from the output: one pass over each stream's versions, of which it keeps only the events. */
public final class HistoryReader {
    private static final Duration DEFAULT_LENGTH = Duration.ofDays(1);

    private final Settings settings;
    private final Duration staleAfter;
    private final Snapshot snapshot;
    private final Instant now = Instant.now();

    private HistoryReader(Settings settings, Duration staleAfter, Snapshot snapshot) {
        this.settings = settings;
        this.staleAfter = staleAfter;
        this.snapshot = snapshot;
    }

    /**
     * Answers a question. The current rows give the names and the end of the data.
     *
     * @throws BadSetting if the period is empty, or a name does not mean exactly one job or node
     */
    public static History read(OutputAccess output, Duration staleAfter, Question question) throws IOException {
        return output.scan(settings -> new HistoryReader(
                        settings,
                        staleAfter,
                        output.read(Set.of(StreamName.JOB_STATS, StreamName.NODE_STATUS), staleAfter))
                .read(question));
    }

    private History read(Question question) throws IOException {
        Period period = period(question);
        ChangeLog log = new ChangeLog(settings, period);
        List<Focus> focus = new Names(snapshot, log).focus(question.job(), question.node());
        List<ClusterFreshness> clusters = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        List<Unknown> unknown = new ArrayList<>();
        for (Focus each : focus) {
            Cluster cluster = each.cluster();
            ClusterHistory history = new ClusterHistory(each, period);
            history.read(log, end(cluster), staleAfter);
            clusters.add(ClusterFreshness.of(snapshot, cluster, now));
            events.addAll(history.events());
            unknown.addAll(history.unknown());
        }
        events.sort(Comparator.comparing(Event::time));
        return new History(
                period.since(), period.until(), clusters, focus.get(0).subject(), events, unknown);
    }

    private Period period(Question question) throws IOException {
        Instant until = requireNonNullElseGet(
                question.until(),
                () -> snapshot.clusters().stream()
                        .map(this::end)
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
        Instant since = question.since() == null
                ? defaultStart(until)
                : question.since().apply(until);
        if (!since.isBefore(until)) {
            throw new BadSetting("--since must be before "
                    + (question.until() == null ? SummaryText.time(until) + ", where the data ends" : "--until"));
        }
        return new Period(since, until);
    }

    /** A replay is listed from its start. */
    private Instant defaultStart(Instant until) throws IOException {
        List<Instant> starts = new ArrayList<>();
        if (snapshot.clusters().stream().allMatch(cluster -> BlindPeriods.isReplay(cluster.source()))) {
            new ChangeLog(settings, new Period(Instant.EPOCH, until))
                    .read(
                            ChangeLog.Watch.of(StreamName.SOURCES, key -> true),
                            (before, after) -> starts.add(after.header().time()));
        }
        return starts.stream()
                .filter(until::isAfter)
                .min(Comparator.naturalOrder())
                .orElse(until.minus(DEFAULT_LENGTH));
    }

    /** Where a cluster's data ends. That of a Muster which has stopped ends now, with a blind period. */
    private Instant end(Cluster cluster) {
        Freshness freshness = snapshot.freshness(cluster, now);
        Instant asOf = freshness.asOf();
        return asOf != null && (freshness.live() || BlindPeriods.isReplay(cluster.source())) ? asOf : now;
    }
}
