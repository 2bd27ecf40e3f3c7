package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.SlaClock;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.sla.SlaEventBuilder;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.source.TrustSpan;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Adds up the SLA figures of the service groups in one shard, day by day, and writes {@code
 * sla-stats}.
 *
 * <p>The groups share one {@link SlaClock}, so a stale source pauses all measuring with a single state write. An event
 * updates only its own group, by crediting the elapsed time to the group's previous sample.
 *
 * <p>A group's tally is deleted at the first midnight at which it is not wanted.
 */
public final class SlaLogic implements KeyedLogic<SlaEvent> {
    /**
     * The number of keys. Every span of trust is copied to each, which rules out a key per job. A job's shard is
     * part of every savepoint, so this never changes.
     */
    private static final int SHARDS = 16;

    /** The name of the state that holds the groups' tallies. */
    public static final String TALLIES = "sla-groups";

    private static final long DAY = Duration.ofDays(1).toMillis();

    /** How often a row is written while its group changes or is short. */
    private static final long WRITE_INTERVAL = Duration.ofMinutes(1).toMillis();

    /** The same for all other rows, which are nearly all there are. */
    private static final long QUIET_WRITE_INTERVAL = Duration.ofMinutes(15).toMillis();

    /** Measuring stops this long after the last event, or a far-future timestamp would emit years of daily rows. */
    private static final long LONGEST_SILENCE = 366 * DAY;

    private final Store.Cell<SlaClock> storedClock;
    private final Store.Table<String, SlaTally> tallies;

    public SlaLogic(Store store) {
        storedClock = store.cell("sla-clock", SlaClock.class);
        tallies = store.table(TALLIES, String.class, SlaTally.class);
    }

    /** A copy of the span for each shard. */
    public static List<SlaEvent> events(TrustSpan span) {
        SlaEventBuilder event = SlaEventBuilder.builder().clock(span.from()).trust(span);
        return IntStream.range(0, SHARDS)
                .mapToObj(shard -> event.shard(shard).build())
                .toList();
    }

    /** The stage's key selector. */
    public static String shard(SlaEvent event) {
        return Integer.toString(
                event.job() == null
                        ? event.shard()
                        : Math.floorMod(event.job().key().hashCode(), SHARDS));
    }

    @Override
    public void apply(SlaEvent event, RuleContext context) {
        SlaClock clock = requireNonNullElseGet(storedClock.get(), SlaClock::new);
        advance(clock, context);
        clock.lastEvent = clock.at;
        TrustSpan span = event.trust();
        if (span != null) {
            clock.trustedUntil = span.until();
            clock.ended = span.ended();
            // Spans arrive at the pace of the wall clock, so replaying a long backlog emits few rows.
            clock.writeDue |= span.ended() || clock.at - clock.lastWrite >= WRITE_INTERVAL;
        } else {
            applyToGroup(event, clock);
        }
        storedClock.set(clock);
    }

    private void applyToGroup(SlaEvent event, SlaClock clock) {
        JobId job = requireNonNull(event.job());
        String group = requireNonNull(event.group());
        String key = group.length() + ":" + group + "/" + job.key();
        SlaTally tally = tallies.get(key);
        if (tally == null) {
            tally = SlaTallies.empty(job, group);
            clock.groups++;
        }
        SlaTallies.sumUpTo(tally, clock.measuredMillis);
        if (event.incident()) {
            tally.incidents++;
        } else if (event.millisToServe() == null) {
            SlaTallies.setSample(tally, event.sample());
        } else if (clock.trustedUntil > clock.at) {
            // Recorded only while the sources are current, since a delayed update would inflate the time.
            SlaTallies.addTimeToServe(tally, event.millisToServe());
        }
        tally.changed = true;
        tallies.set(key, tally);
    }

    @Override
    public void settle(RuleContext context) {
        SlaClock clock = requireNonNull(storedClock.get());
        advance(clock, context);
        if (clock.writeDue) {
            writeOpenDay(clock, context);
        }
        storedClock.set(clock.groups == 0 && clock.trustedUntil == RuleContext.NEVER ? null : clock);
    }

    /** Runs the stopwatch up to now, and closes the days that end on the way. */
    private void advance(SlaClock clock, RuleContext context) {
        while (due(clock) <= context.now()) {
            LocalDate day = day(clock);
            runTo(clock, due(clock));
            closeDay(day, clock, context);
        }
        runTo(clock, context.now());
    }

    private static void runTo(SlaClock clock, long time) {
        long until = Math.min(clock.trustedUntil, clock.lastEvent + LONGEST_SILENCE);
        clock.measuredMillis += Math.max(0, Math.min(time, until) - clock.at);
        clock.at = time;
    }

    private void closeDay(LocalDate day, SlaClock clock, RuleContext context) {
        inOrder().forEach((key, tally) -> {
            SlaTallies.sumUpTo(tally, clock.measuredMillis);
            SlaTallies.row(tally, day, true).ifPresent(context::put);
            if (tally.sample == null) {
                tallies.set(key, null);
                clock.groups--;
            } else {
                tallies.set(key, SlaTallies.nextDay(tally));
            }
        });
    }

    private void writeOpenDay(SlaClock clock, RuleContext context) {
        inOrder().forEach((key, tally) -> {
            boolean due = clock.ended || SlaTallies.isShort(tally) || clock.at - tally.written >= QUIET_WRITE_INTERVAL;
            boolean grown = tally.sample != null && tally.summedTo < clock.measuredMillis;
            if (tally.changed || (due && grown)) {
                SlaTallies.sumUpTo(tally, clock.measuredMillis);
                SlaTallies.row(tally, day(clock), false).ifPresent(row -> {
                    context.put(row);
                    tally.written = clock.at;
                });
                tally.changed = false;
                tallies.set(key, tally);
            }
        });
        clock.lastWrite = clock.at;
        clock.writeDue = false;
    }

    /** Sorted by key, because {@code seq} is assigned in emission order and must be the same after a restore. */
    private Map<String, SlaTally> inOrder() {
        return new TreeMap<>(tallies.all());
    }

    private static LocalDate day(SlaClock clock) {
        return LocalDate.ofEpochDay(Math.floorDiv(clock.at, DAY));
    }

    /** New settings arrive as new samples, and every row is written again within minutes anyway. */
    @Override
    public void refresh(RuleContext context) {}

    @Override
    public long due() {
        SlaClock clock = storedClock.get();
        return clock == null ? RuleContext.NEVER : due(clock);
    }

    /** The next midnight at which there can be a row to close. */
    private static long due(SlaClock clock) {
        boolean idle = clock.groups == 0 || clock.at > clock.lastEvent + LONGEST_SILENCE + DAY;
        return idle ? RuleContext.NEVER : (Math.floorDiv(clock.at, DAY) + 1) * DAY;
    }

    @Override
    public boolean isEmpty() {
        return storedClock.get() == null;
    }
}
