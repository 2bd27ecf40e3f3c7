package dev.muster.view.report;

import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.view.Display;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scheduler's own reasons, as the views word them. */
public final class Reasons {
    private Reasons() {}

    /** Null if the scheduler waits for no time. */
    public static @Nullable String nextTry(@Nullable Instant time) {
        return time == null ? null : "next try at " + Display.time(time);
    }

    /** The notes on a job that falls short: what waits, why it is not placed, and why one of its tasks is down. */
    static List<String> notes(JobStatsRow job, Collection<ClientStatusRow> nodes) {
        String unplaced = new TreeMap<>(job.groups())
                .values().stream()
                        .map(GroupStats::message)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        ClientStatusRow down = nodes.stream()
                .filter(row -> row.message() != null || row.nextTry() != null)
                .min(Comparator.comparing((ClientStatusRow row) -> row.nextTry() == null)
                        .thenComparing(ClientStatusRow::node))
                .orElse(null);
        Instant nextTry = down == null ? null : down.nextTry();
        boolean backsOff = unplaced == null && nextTry != null;
        return Stream.of(
                        job.pending() == 0 ? null : job.pending() + (backsOff ? " waiting" : " waiting for a node"),
                        unplaced,
                        down == null ? null : down.message(),
                        nextTry(nextTry))
                .filter(Objects::nonNull)
                .toList();
    }
}
