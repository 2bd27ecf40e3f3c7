package dev.muster.bench;

import java.util.HashMap;
import java.util.Map;

/**
 * What a run cost.
 *
 * @param cpuSeconds of the whole process, the collector and the JIT compiler included
 * @param jitSeconds the JIT compiler's part of that, or 0 where the system does not tell
 * @param threads the CPU-seconds of the Java threads, by name
 */
record Usage(double cpuSeconds, double jitSeconds, double wallSeconds, Map<String, Double> threads) {
    double secondsWithoutJit() {
        return cpuSeconds - jitSeconds;
    }

    /** How many cores were busy on average. */
    double load() {
        return cpuSeconds / wallSeconds;
    }

    Usage since(Usage start) {
        Map<String, Double> spent = new HashMap<>(threads);
        spent.replaceAll((name, seconds) -> seconds - start.threads.getOrDefault(name, 0.0));
        return new Usage(
                cpuSeconds - start.cpuSeconds, jitSeconds - start.jitSeconds, wallSeconds - start.wallSeconds, spent);
    }
}
