package dev.muster.view.history;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.OutputRecord;
import dev.muster.log.read.ChangeLog;
import dev.muster.log.read.Period;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists when maintenance windows began and ended. A row announces both in advance, so only the last version of each
 * stretch counts. A window has a row for each of its groups, which may be thousands, and those share one event.
 */
final class WindowEvents implements ChangeLog.Observer {
    private static final Comparator<MaintenanceRow> BY_GROUP = Comparator.comparing(MaintenanceRow::namespace)
            .thenComparing(MaintenanceRow::job)
            .thenComparing(MaintenanceRow::group);

    private final Focus focus;
    private final Period period;
    private final Map<String, MaintenanceRow> rows = new HashMap<>();
    private final Map<Edge, Groups> edges = new HashMap<>();

    /** A window's start, or with {@code until} its end. */
    private record Edge(String id, Instant from, @Nullable Instant until) {}

    private record Groups(MaintenanceRow first, int count) {
        Groups plus(Groups other) {
            return new Groups(BY_GROUP.compare(first, other.first) <= 0 ? first : other.first, count + other.count);
        }
    }

    /** @param period ends no later than the data */
    WindowEvents(Focus focus, Period period) {
        this.focus = focus;
        this.period = period;
    }

    ChangeLog.Watch watch() {
        return ChangeLog.Watch.of(StreamName.MAINTENANCE, focus.jobKeys(), "from", "until", "reason");
    }

    @Override
    public void changed(@Nullable OutputRecord before, OutputRecord after) {
        MaintenanceRow row = (MaintenanceRow) after.row();
        String key = after.header().key();
        MaintenanceRow old = row == null ? rows.remove(key) : rows.put(key, row);
        Instant time = after.header().time();
        if (old != null
                && old.from().isBefore(time)
                && (row == null || !row.from().equals(old.from()))) {
            note(old, old.until().isBefore(time) ? old.until() : time);
        }
    }

    private void note(MaintenanceRow row, Instant until) {
        if (row.from().isAfter(period.until()) || until.isBefore(period.since())) {
            return;
        }
        edges.merge(new Edge(row.id(), row.from(), null), new Groups(row, 1), Groups::plus);
        if (period.contains(until)) {
            edges.merge(new Edge(row.id(), row.from(), until), new Groups(row, 1), Groups::plus);
        }
    }

    /** Call it after the last change. */
    void addTo(EventList events) {
        rows.values().forEach(row -> note(row, row.until()));
        edges.forEach((edge, groups) ->
                events.add(event(edge, groups), edge.id(), edge.from().toEpochMilli()));
    }

    private Event event(Edge edge, Groups groups) {
        MaintenanceRow row = groups.first();
        boolean began = edge.until() == null;
        String subject =
                focus.cluster().rows().jobName(new JobId(row.namespace(), row.job())) + " (" + row.group() + ")";
        String name = row.silence() ? "silence " + Display.shortId(row.id()) : row.id();
        String causes = row.causes() == null ? "" : ", only for the cause " + String.join(" or ", row.causes());
        EventBuilder event = Event.at(
                        requireNonNullElse(edge.until(), edge.from()),
                        focus.cluster().name(),
                        Kind.WINDOW,
                        began ? "began" : "ended")
                .window(row.id())
                .since(edge.from())
                .until(edge.until())
                .summary(began ? name + SummaryText.aside(row.reason()) + causes : name);
        return groups.count() == 1
                ? event.namespace(row.namespace())
                        .job(row.job())
                        .group(row.group())
                        .subject(subject)
                        .build()
                : event.subject(subject + " and " + SummaryText.count(groups.count() - 1, "other group"))
                        .build();
    }
}
