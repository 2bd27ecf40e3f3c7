package dev.muster.view.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.read.ChangeLog;
import dev.muster.log.read.Gap;
import dev.muster.log.read.Period;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out from the versions of the {@code sources} row when Muster could not see its cluster.
 *
 * <p>While it is live, a run writes that row each second; otherwise only when it changes. A blind period begins at the
 * {@code asOf} of a version that is not live, or of a live one that no other follows for {@code staleAfter}, and ends with
 * the next live one. A replay is never blind.
 */
final class BlindPeriods implements ChangeLog.Observer {
    private static final String STOPPED = "Muster was stopped or stalled";

    private final String cluster;
    private final Period period;
    private final Duration staleAfter;
    private final EventList events;
    private final Unknowns unknowns;

    private @Nullable OutputRecord first;
    private @Nullable OutputRecord lastChange;
    private @Nullable Instant firstSight;
    private Instant lastEnd = Instant.MIN;
    private @Nullable Blindness open;
    private long steps;

    /** A blind period that has not ended yet. */
    private static final class Blindness {
        final Instant since;
        boolean stopped;
        boolean stale;

        @Nullable
        String problem;

        Blindness(Instant since) {
            this.since = since;
        }

        /** Keeps the first problem, but prefers a lost contact to the catching up around it. */
        void note(SourcesRow row) {
            boolean lostContact = row.state() == SourceState.STALE;
            if (problem == null || (lostContact && !stale)) {
                problem = row.problem();
            }
            stale |= lostContact;
        }

        String why() {
            String detail = SummaryText.aside(problem);
            if (stale) {
                return (stopped ? STOPPED + ", and was also" : "Muster was") + " out of contact" + detail;
            }
            return stopped ? STOPPED : "Muster was starting or catching up" + detail;
        }
    }

    /** @param period ends no later than the data */
    BlindPeriods(String cluster, Period period, Duration staleAfter, EventList events, Unknowns unknowns) {
        this.cluster = cluster;
        this.period = period;
        this.staleAfter = staleAfter;
        this.events = events;
        this.unknowns = unknowns;
    }

    static ChangeLog.Watch watch(String cluster, Duration staleAfter) {
        return new ChangeLog.Watch(
                StreamName.SOURCES,
                Set.of("state", "problem", "gaps", "incomplete", "replay", "omitted"),
                RecordCodec.key(cluster, List.of())::equals,
                staleAfter);
    }

    @Override
    public void changed(@Nullable OutputRecord before, OutputRecord after) {
        if (!(after.row() instanceof SourcesRow row)) {
            return;
        }
        Instant time = after.header().time();
        first = requireNonNullElse(first, after);
        if (before != null && before.row() instanceof SourcesRow earlier) {
            passTime(before, time);
            if (row.gaps() > earlier.gaps() && period.contains(time)) {
                add(Event.at(time, cluster, Kind.BLIND, "lost")
                        .summary("updates were lost before Muster had read them"));
            }
        }
        boolean sees = row.state() == SourceState.LIVE || isReplay(row);
        if (sees) {
            close(time, true);
        } else {
            begin(requireNonNullElse(row.asOf(), time)).note(row);
        }
        if (firstSight == null && (sees || row.asOf() != null)) {
            firstSight = time;
        }
        lastChange = after;
    }

    @Override
    public void last(OutputRecord record) {
        if (record.row() != null) {
            passTime(record, period.until());
            close(period.until(), false);
        }
    }

    /** Accounts for the time since the last change, in which this was the row's last version. */
    private void passTime(OutputRecord last, Instant now) {
        SourcesRow row = (SourcesRow) requireNonNull(last.row());
        Instant from = requireNonNullElse(lastChange, last).header().time();
        Instant written = last.header().time();
        if (row.state() == SourceState.ENDED) {
            unknowns.addAll(requireNonNullElse(row.asOf(), written), now, "the replay had ended");
        } else if (isReplay(row)) {
            for (Kind kind : List.of(Kind.NODE, Kind.RELEASE)) {
                unknowns.add(
                        kind,
                        from,
                        now,
                        "a replay merges changes that follow each other quickly, and dates them at the last");
            }
        } else if (row.state() == SourceState.LIVE && written.plus(staleAfter).isBefore(now)) {
            begin(requireNonNullElse(row.asOf(), written)).stopped = true;
        }
        if (row.incomplete() != null) {
            unknowns.addAll(
                    from, now, "lost updates of " + SummaryText.list(row.incomplete()) + " had not been sent again");
        }
        for (Kind kind : Kind.values()) {
            String omission = row.omission(List.of(kind.streamName()));
            if (omission != null) {
                unknowns.add(kind, from, now, omission);
            }
        }
    }

    static boolean isReplay(@Nullable SourcesRow row) {
        return row != null && (row.state() == SourceState.ENDED || Boolean.TRUE.equals(row.replay()));
    }

    private Blindness begin(Instant since) {
        if (open == null) {
            open = new Blindness(since.isAfter(lastEnd) ? since : lastEnd);
        }
        return open;
    }

    private void close(Instant until, boolean ended) {
        if (open != null && until.isAfter(period.since())) {
            add(Event.at(open.since, cluster, Kind.BLIND, "began")
                    .since(open.since)
                    .summary(open.why()));
            if (ended) {
                add(Event.at(until, cluster, Kind.BLIND, "ended")
                        .since(open.since)
                        .until(until));
            }
            unknowns.addAll(open.since, until, open.why());
        }
        lastEnd = open == null ? lastEnd : until;
        open = null;
    }

    private void add(EventBuilder event) {
        events.add(event.build(), cluster, steps++);
    }

    /**
     * Accounts for the time before the first version.
     *
     * @param missing where versions may be missing, so that there may have been an earlier one
     */
    void finish(List<Gap> missing) {
        Instant start = first == null ? period.until() : first.header().time();
        if (missing.stream().noneMatch(gap -> gap.period().contains(period.since()))) {
            unknowns.addAll(period.since(), start, "Muster had not started");
        }
    }

    /**
     * Whether Muster had finished its first reading before a time. What it finds in that is not new. A replay's is taken
     * to last for its first second.
     */
    boolean sawBefore(Instant time) {
        return firstSight != null && firstSight.isBefore(time.truncatedTo(ChronoUnit.SECONDS));
    }
}
