package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Header;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns {@code runs} records, which are states and may repeat, into restarts and out-of-memory kills. */
final class CrashCounter {
    static final int MAX_ENDED = 50_000;

    private final Map<String, Counted> open = new HashMap<>();
    private final Map<String, Counted> ended = new LinkedHashMap<>();

    /** The time of the newest task that was evicted. An unknown task's record up to this time was already counted. */
    private Instant horizon = Instant.MIN;

    /**
     * How far one task has been counted.
     *
     * @param killedLife the restart count at the last out-of-memory kill; -1 if there was none
     */
    private record Counted(int restarts, int killedLife, Instant time) {}

    /** The restarts and kills that the record adds. A task from before {@code since} starts at its first seen count. */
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

    /**
     * The restart count at which the task last ran out of memory, or -1. {@code oomKilled} describes the last exit, and
     * can be reported both before and after the restart that follows it.
     */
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
        if (ended.size() > MAX_ENDED) {
            Counted forgotten =
                    requireNonNull(ended.remove(ended.keySet().iterator().next()));
            horizon = forgotten.time.isAfter(horizon) ? forgotten.time : horizon;
        }
    }
}
