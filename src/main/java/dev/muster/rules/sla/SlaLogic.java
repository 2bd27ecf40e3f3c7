package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.Update;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.Silences;
import dev.muster.state.sla.SlaClock;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.sla.SlaEventBuilder;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.sla.Window;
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
    private final Maintenance maintenance;

    public SlaLogic(Store store, Policy policy) {
        storedClock = store.cell("sla-clock", SlaClock.class);
        tallies = store.table(TALLIES, String.class, SlaTally.class);
        maintenance = new Maintenance(store, policy.retention());
    }

    public static List<SlaEvent> events(TrustSpan span) {
        return forEachShard(SlaEventBuilder.builder().clock(span.from()).trust(span));
    }

    public static List<SlaEvent> events(Window window, long clock) {
        return forEachShard(SlaEventBuilder.builder().clock(clock).window(window));
    }

    public static List<SlaEvent> events(Silences silences, long clock) {
        return forEachShard(SlaEventBuilder.builder().clock(clock).silences(silences));
    }

    private static List<SlaEvent> forEachShard(SlaEventBuilder event) {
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
        clock.firstShard |= event.job() == null && event.shard() == 0;
        TrustSpan span = event.trust();
        if (span != null) {
            clock.trustedUntil = span.until();
            clock.ended = span.ended();
            // Spans arrive at the pace of the wall clock, so replaying a long backlog emits few rows.
            clock.writeDue |= span.ended() || clock.at - clock.lastWrite >= WRITE_INTERVAL;
        } else if (event.window() != null) {
            follow(maintenance.put(event.window(), clock.at), clock, context);
        } else if (event.silences() != null) {
            follow(maintenance.put(event.silences(), clock.at), clock, context);
        } else {
            applyToGroup(event, clock, context);
        }
        storedClock.set(clock);
    }

    private void applyToGroup(SlaEvent event, SlaClock clock, RuleContext context) {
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
            if (SlaTallies.setSample(tally, event.sample())) {
                for (Maintenance.Change window : maintenance.unchanged()) {
                    maintenance.lay(window, tally, clock.at, context);
                }
            }
            tally.inMaintenance = maintenance.covers(tally, clock.at);
        } else if (clock.trustedUntil > clock.at) {
            // Recorded only while the sources are current, since a delayed update would inflate the time.
            SlaTallies.addTimeToServe(tally, event.millisToServe());
        }
        tally.changed = true;
        tallies.set(key, tally);
    }

    private void follow(List<Maintenance.Change> changes, SlaClock clock, RuleContext context) {
        if (!changes.isEmpty()) {
            changes.forEach(change -> journal(JournalEntry.of(Update.of(change.after())), clock, context));
            layWindows(changes, clock, context);
        }
        clock.windowsDue = maintenance.nextChange(clock.at);
    }

    private static void journal(JournalEntry entry, SlaClock clock, RuleContext context) {
        if (clock.firstShard) {
            context.journal(entry);
        }
    }

    /** Sums each group up to now as it stood, and decides anew whether a window covers it. */
    private void layWindows(List<Maintenance.Change> changes, SlaClock clock, RuleContext context) {
        inOrder().forEach((key, tally) -> {
            changes.forEach(change -> maintenance.lay(change, tally, clock.at, context));
            boolean covered = maintenance.covers(tally, clock.at);
            if (covered != tally.inMaintenance) {
                SlaTallies.sumUpTo(tally, clock.measuredMillis);
                tally.inMaintenance = covered;
                tally.changed = true;
            }
            tallies.set(key, tally);
        });
    }

    @Override
    public void settle(RuleContext context) {
        SlaClock clock = requireNonNull(storedClock.get());
        advance(clock, context);
        if (clock.writeDue) {
            writeOpenDay(clock, context);
        }
        boolean waits = clock.trustedUntil != RuleContext.NEVER || clock.windowsDue != RuleContext.NEVER;
        storedClock.set(clock.groups > 0 || waits ? clock : null);
    }

    /** Runs the stopwatch up to now. On the way it closes the days, and begins and ends the windows. */
    private void advance(SlaClock clock, RuleContext context) {
        while (due(clock) <= context.now()) {
            LocalDate day = day(clock);
            long midnight = midnight(clock);
            runTo(clock, due(clock));
            if (clock.at == midnight) {
                closeDay(day, clock, context);
            }
            if (clock.at >= clock.windowsDue) {
                List<Maintenance.Change> lapsed = maintenance.lapse(clock.at);
                lapsed.forEach(change -> journal(JournalEntry.of(Update.of(change.after())), clock, context));
                layWindows(lapsed, clock, context);
                for (Window window : maintenance.expire(clock.at)) {
                    journal(JournalEntry.expiryOf(Update.of(window)), clock, context);
                }
                clock.windowsDue = maintenance.nextChange(clock.at);
            }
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

    /** New settings arrive as new samples, and every day's row is written again within minutes anyway. */
    @Override
    public void refresh(RuleContext context) {
        if (!maintenance.windows().isEmpty()) {
            SlaClock clock = requireNonNull(storedClock.get());
            advance(clock, context);
            layWindows(maintenance.unchanged(), clock, context);
            for (Window window : maintenance.windows().values()) {
                journal(JournalEntry.of(Update.of(window)).asCarried(), clock, context);
            }
            storedClock.set(clock);
        }
    }

    @Override
    public long due() {
        SlaClock clock = storedClock.get();
        return clock == null ? RuleContext.NEVER : due(clock);
    }

    private static long due(SlaClock clock) {
        return Math.min(midnight(clock), clock.windowsDue);
    }

    /** The next midnight at which there can be a row to close. */
    private static long midnight(SlaClock clock) {
        boolean idle = clock.groups == 0 || clock.at > clock.lastEvent + LONGEST_SILENCE + DAY;
        return idle ? RuleContext.NEVER : (Math.floorDiv(clock.at, DAY) + 1) * DAY;
    }

    @Override
    public boolean isEmpty() {
        return storedClock.get() == null;
    }
}
