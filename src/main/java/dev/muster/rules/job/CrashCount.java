package dev.muster.rules.job;

import dev.muster.rules.Counts;
import dev.muster.state.Crash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Counts an instance's crashes so that one incident counts once.
 *
 * <p>What runs side by side is counted apart, and the largest count stands: the processes of one task, and twins that
 * have not ended. Tasks that followed each other add up.
 */
final class CrashCount {
    private final List<String> open;
    private final Map<String, Map<Optional<String>, Integer>> byTask = new HashMap<>();

    /** Takes the ids of the instance's tasks that have not ended. */
    CrashCount(List<String> open) {
        this.open = open;
    }

    void add(Crash crash) {
        Counts.add(
                byTask.computeIfAbsent(crash.task(), unused -> new HashMap<>()),
                Optional.ofNullable(crash.process()),
                1);
    }

    int total() {
        int ended = 0;
        int worstOpen = 0;
        for (Map.Entry<String, Map<Optional<String>, Integer>> task : byTask.entrySet()) {
            int count = ofTask(task.getValue());
            if (open.contains(task.getKey())) {
                worstOpen = Math.max(worstOpen, count);
            } else {
                ended += count;
            }
        }
        return ended + worstOpen;
    }

    /** A crash of no named process may have been that of the worst one. */
    private static int ofTask(Map<Optional<String>, Integer> byProcess) {
        int worst = byProcess.entrySet().stream()
                .filter(process -> process.getKey().isPresent())
                .mapToInt(Map.Entry::getValue)
                .max()
                .orElse(0);
        return worst + Counts.of(byProcess, Optional.empty());
    }
}
