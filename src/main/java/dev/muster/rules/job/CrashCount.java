package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.state.job.Crash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Counts an instance's crashes so that one incident counts once.
 *
 * <p>Concurrent crashes count as their maximum: those of one task's processes, and those of twins (tasks that share an
 * instance number at the same time). Crashes of successive tasks add up. Two tasks count as twins if both are open, or
 * if the periods of their crashes overlap.
 */
final class CrashCount {
    private final Map<String, OfTask> byTask = new HashMap<>();

    /** The crashes of one task. While it is open, {@code last} is unbounded, so that it overlaps every later task. */
    private static final class OfTask {
        final Map<Optional<String>, Integer> byProcess = new HashMap<>();
        long first = Long.MAX_VALUE;
        long last;

        /**
         * The count of the process that crashed most, plus the unattributed crashes, which may be that process's too.
         */
        int count() {
            int worst = byProcess.entrySet().stream()
                    .filter(process -> process.getKey().isPresent())
                    .mapToInt(Map.Entry::getValue)
                    .max()
                    .orElse(0);
            return worst + Counts.of(byProcess, Optional.empty());
        }
    }

    /** Takes all the crashes that may be added, and the ids of the instance's tasks that have not ended. */
    CrashCount(List<Crash> crashes, List<String> open) {
        for (Crash crash : crashes) {
            OfTask task = byTask.computeIfAbsent(crash.task(), unused -> new OfTask());
            task.first = Math.min(task.first, crash.time());
            task.last = open.contains(crash.task()) ? Long.MAX_VALUE : Math.max(task.last, crash.time());
        }
    }

    void add(Crash crash) {
        Counts.add(requireNonNull(byTask.get(crash.task())).byProcess, Optional.ofNullable(crash.process()), 1);
    }

    /** The largest sum over tasks that do not overlap in time (weighted interval scheduling). */
    int total() {
        List<OfTask> tasks = new ArrayList<>(byTask.values());
        tasks.sort(Comparator.<OfTask>comparingLong(task -> task.last).thenComparingLong(task -> task.first));
        NavigableMap<Long, Integer> mostUpTo = new TreeMap<>(Map.of(Long.MIN_VALUE, 0));
        for (OfTask task : tasks) {
            int line = task.count() + mostUpTo.floorEntry(task.first).getValue();
            mostUpTo.put(task.last, Math.max(line, mostUpTo.lastEntry().getValue()));
        }
        return mostUpTo.lastEntry().getValue();
    }
}
