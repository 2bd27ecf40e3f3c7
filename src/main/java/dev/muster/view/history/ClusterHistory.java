package dev.muster.view.history;

import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.read.ChangeLog;
import dev.muster.log.read.Gap;
import dev.muster.log.read.Period;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects one cluster's events, and the times that they cannot speak for. */
final class ClusterHistory {
    private final Focus focus;
    private final String cluster;
    private final Period period;
    private final EventList events = new EventList();
    private final Unknowns unknowns;

    /** By kind, when the first version that is held of a row may not be its first. */
    private final Map<Kind, List<Gap>> gaps = new EnumMap<>(Kind.class);

    ClusterHistory(Focus focus, Period period) {
        this.focus = focus;
        this.cluster = focus.cluster().name();
        this.period = period;
        this.unknowns = new Unknowns(cluster, period, focus.kinds());
    }

    /** @param end that of the cluster's data */
    void read(ChangeLog log, Instant end, Duration staleAfter) throws IOException {
        Period withData = new Period(period.since(), end.isBefore(period.until()) ? end : period.until());
        BlindPeriods blind = readSources(log, withData, staleAfter);
        if (focus.kinds().contains(Kind.WINDOW)) {
            WindowEvents windows = new WindowEvents(focus, withData);
            gaps.put(Kind.WINDOW, log.read(windows.watch(), windows));
            windows.addTo(events);
        }
        for (RowEvents rows : List.of(new NodeEvents(focus), new Releases(focus))) {
            if (focus.kinds().contains(rows.kind())) {
                gaps.put(rows.kind(), log.read(rows.watch(), (before, after) -> add(rows, before, after, blind)));
            }
        }
        EpisodeEvents episodes = new EpisodeEvents(focus, period, events);
        gaps.put(Kind.EPISODE, log.readEpisodes(episodes));
        episodes.finish();
        gaps.forEach(unknowns::add);
    }

    private BlindPeriods readSources(ChangeLog log, Period withData, Duration staleAfter) throws IOException {
        BlindPeriods blind = new BlindPeriods(cluster, withData, staleAfter, events, unknowns);
        List<Gap> missing = log.read(BlindPeriods.watch(cluster, staleAfter), blind);
        blind.finish(missing);
        gaps.put(Kind.BLIND, missing);
        unknowns.addAll(withData.until(), period.until(), "the data ends before then");
        SourcesRow source = focus.cluster().source();
        if (source != null && BlindPeriods.isReplay(source) && source.state() != SourceState.ENDED) {
            unknowns.addAll(period.since(), withData.until(), "the replay has not reached its end");
        }
        return blind;
    }

    private void add(RowEvents rows, @Nullable OutputRecord before, OutputRecord after, BlindPeriods blind) {
        Header header = after.header();
        // Asked also before the period, since it may learn from those changes.
        rows.event(before == null ? null : before.row(), after.row())
                .filter(event -> period.contains(header.time()) && (before != null || blind.sawBefore(header.time())))
                .map(event -> event.time(header.time())
                        .cluster(cluster)
                        .kind(rows.kind())
                        .build())
                .ifPresent(event -> events.add(event, header.key(), header.seq()));
    }

    List<Event> events() {
        return events.stream().filter(event -> !mayBeOlder(event)).toList();
    }

    /** Whether a row only seems to be new, because its earlier versions are gone. */
    private boolean mayBeOlder(Event event) {
        return event.event().equals(RowEvents.ADDED)
                && gaps.getOrDefault(event.kind(), List.of()).stream()
                        .anyMatch(gap -> gap.period().contains(event.time()));
    }

    List<Unknown> unknown() {
        return unknowns.list();
    }
}
