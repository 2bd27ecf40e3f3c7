package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.MaintenanceRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.sla.Silences;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.sla.Window;
import dev.muster.state.sla.WindowCalendar;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one shard's maintenance windows, lays them on its groups, and writes {@code maintenance}.
 *
 * <p>A change acts from its own clock time on, so no window excuses the past.
 */
final class Maintenance {
    /** One window's former and new version. Only a silence that is no longer listed has a deletion made for it. */
    record Change(@Nullable Window before, Window after) {}

    private final Store.Cell<WindowCalendar> stored;
    private final long retentionMillis;

    Maintenance(Store store, Duration retention) {
        this.stored = store.cell("windows", WindowCalendar.class);
        this.retentionMillis = retention.toMillis();
    }

    /** Keeps a window from the input, unless a newer version of it is known. */
    List<Change> put(Window window, long now) {
        WindowCalendar calendar = calendar();
        Window known = calendar.windows.get(window.id());
        if (known != null && (known.equals(window) || !window.stamp().replaces(known.stamp()))) {
            return List.of();
        }
        Window kept = window.deleted() ? window.deletedAt(now) : window;
        calendar.windows.put(window.id(), kept);
        stored.set(calendar);
        return List.of(new Change(known, kept));
    }

    /** Makes these the only silences. */
    List<Change> put(Silences silences, long now) {
        WindowCalendar calendar = calendar();
        Set<String> listed = silences.windows().stream().map(Window::id).collect(Collectors.toSet());
        List<Change> changes = new ArrayList<>();
        for (Window known : windows().values()) {
            if (known.silence() && !listed.contains(known.id())) {
                calendar.windows.remove(known.id());
                changes.add(new Change(known, known.deletedAt(now)));
            }
        }
        for (Window window : silences.windows()) {
            Window known = calendar.windows.put(window.id(), window);
            if (!window.equals(known)) {
                changes.add(new Change(known, window));
            }
        }
        calendar.silencesUntil = silences.validUntil();
        store(calendar);
        return changes;
    }

    /** Ends the silences if they have not been confirmed in time. */
    List<Change> lapse(long now) {
        return calendar().silencesUntil <= now ? put(new Silences(List.of(), 0), now) : List.of();
    }

    /** Forgets the windows that ended a retention ago, and gives them. */
    List<Window> expire(long now) {
        WindowCalendar calendar = calendar();
        List<Window> expired = windows().values().stream()
                .filter(window -> window.until() + retentionMillis <= now)
                .toList();
        expired.forEach(window -> calendar.windows.remove(window.id()));
        store(calendar);
        return expired;
    }

    /** The next time after this one at which a window begins, ends, lapses or expires. */
    long nextChange(long now) {
        WindowCalendar calendar = calendar();
        return calendar.windows.values().stream()
                .flatMapToLong(window -> LongStream.of(
                        window.from(),
                        window.until(),
                        window.until() + retentionMillis,
                        window.silence() ? calendar.silencesUntil : RuleContext.NEVER))
                .filter(time -> time > now)
                .min()
                .orElse(RuleContext.NEVER);
    }

    /** Sorted by id, so that rows are written in the same order after a restore. */
    Map<String, Window> windows() {
        WindowCalendar calendar = stored.get();
        return calendar == null ? Map.of() : new TreeMap<>(calendar.windows);
    }

    /** Every window, to be laid on a group that is new or has other labels, or whose rows are to be written again. */
    List<Change> unchanged() {
        return windows().values().stream()
                .map(window -> new Change(window, window))
                .toList();
    }

    /** Brings a group's share of one window up to date. What has already counted stays in its row. */
    void lay(Change change, SlaTally group, long now, RuleContext context) {
        Window before = change.before();
        Window after = change.after();
        Long from = before == null ? null : group.windows.get(before.id());
        boolean began = from != null && from < now;
        if (!after.deleted() && after.until() > now && WindowMatch.selects(after, group)) {
            boolean goesOn = began && requireNonNull(before).until() >= now && after.from() <= now;
            long start = goesOn ? requireNonNull(from) : Math.max(after.from(), now);
            group.windows.put(after.id(), start);
            write(row(after, group, start, after.until()), context);
        } else if (from != null) {
            Window ended = requireNonNull(before);
            group.windows.remove(ended.id());
            MaintenanceRow row = row(ended, group, from, Math.min(ended.until(), now));
            if (began) {
                write(row, context);
            } else {
                context.remove(StreamName.MAINTENANCE, row.identity());
            }
        }
    }

    /** Whether a window covers the group at this time, as it stands. It drops the group's windows that are over. */
    boolean covers(SlaTally group, long now) {
        GroupSample sample = group.sample;
        if (group.windows.isEmpty()) {
            return false;
        }
        Map<String, Window> windows = calendar().windows;
        group.windows
                .keySet()
                .removeIf(id -> !windows.containsKey(id) || windows.get(id).until() <= now);
        return sample != null
                && group.windows.entrySet().stream()
                        .anyMatch(share -> share.getValue() <= now
                                && WindowMatch.allows(requireNonNull(windows.get(share.getKey())), sample));
    }

    private void write(MaintenanceRow row, RuleContext context) {
        context.putUntil(row, row.until().toEpochMilli() + retentionMillis);
    }

    private static MaintenanceRow row(Window window, SlaTally group, long from, long until) {
        JobId job = requireNonNull(group.job);
        return MaintenanceRowBuilder.builder()
                .namespace(job.namespace())
                .job(job.job())
                .group(group.group)
                .id(window.id())
                .from(Instant.ofEpochMilli(from))
                .until(Instant.ofEpochMilli(until))
                .reason(window.reason())
                .causes(WindowMatch.causes(window, group))
                .silence(window.silence())
                .build();
    }

    private WindowCalendar calendar() {
        return requireNonNullElseGet(stored.get(), WindowCalendar::new);
    }

    private void store(WindowCalendar calendar) {
        stored.set(calendar.windows.isEmpty() ? null : calendar);
    }
}
