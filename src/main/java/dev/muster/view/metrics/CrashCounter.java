package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.output.Header;
import dev.muster.output.row.RunRow;
import dev.muster.state.TaskState;
import dev.muster.view.read.RecentRuns;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns {@code runs} records, which are states and may repeat, into restarts and out-of-memory kills. */
final class CrashCounter {
    static final int MOST_ENDED = 50_000;

    private final Map<String, Counted> open = new HashMap<>();
    private final Map<String, Counted> ended = new LinkedHashMap<>();

    /** The time of the newest record that was forgotten. What is unknown and no newer can only be a repeat. */
    private Instant horizon = Instant.MIN;

    /**
     * How far one task has been counted.
     *
     * @param killedLife the last of its processes, numbered from 0, that ran out of memory; -1 if none did
     */
    private record Counted(int restarts, int killedLife, Instant time) {}

    /** What the record adds. The past of a task that is older than {@code since} and new to us adds nothing. */
    GroupCounts count(Header header, RunRow run, Instant since) {
        Counted before = open.getOrDefault(header.key(), ended.get(header.key()));
        if (before == null && !header.time().isAfter(horizon)) {
            return GroupCounts.ZERO;
        }
        boolean baseline = before == null && run.created().isBefore(since);
        before = requireNonNullElse(before, new Counted(0, -1, header.time()));
        Counted after = new Counted(
                Math.max(before.restarts, run.restarts()),
                Math.max(before.killedLife, killedLife(run, before)),
                header.time());
        remember(header.key(), after, RecentRuns.hasEnded(run));
        return baseline
                ? GroupCounts.ZERO
                : new GroupCounts(after.restarts - before.restarts, after.killedLife > before.killedLife ? 1 : 0, 0);
    }

    /** The flag tells of the last exit. It may be set before the restart that follows, and stay set after it. */
    private static int killedLife(RunRow run, Counted before) {
        int life = run.restarts();
        if (!run.oomKilled() || life < before.restarts) {
            return -1;
        }
        boolean ofThisLife = run.state() == TaskState.FAILED
                || life == 0
                || (life == before.restarts && before.killedLife < life - 1);
        return ofThisLife ? life : life - 1;
    }

    private void remember(String key, Counted counted, boolean hasEnded) {
        open.remove(key);
        ended.remove(key);
        if (!hasEnded) {
            open.put(key, counted);
        } else if (counted.restarts > 0 || counted.killedLife >= 0) {
            ended.put(key, counted);
        }
        if (ended.size() > MOST_ENDED) {
            Counted forgotten =
                    requireNonNull(ended.remove(ended.keySet().iterator().next()));
            horizon = forgotten.time.isAfter(horizon) ? forgotten.time : horizon;
        }
    }
}
