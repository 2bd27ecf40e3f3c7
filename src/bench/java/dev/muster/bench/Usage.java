package dev.muster.bench;

/**
 * What a run cost, from the job's submission to its end.
 *
 * @param cpuSeconds of the whole process, the collector and the JIT compiler included
 * @param jitSeconds the JIT compiler's part of that, or 0 where the system does not tell
 */
record Usage(double cpuSeconds, double jitSeconds, double wallSeconds) {
    double secondsWithoutJit() {
        return cpuSeconds - jitSeconds;
    }

    Usage since(Usage start) {
        return new Usage(cpuSeconds - start.cpuSeconds, jitSeconds - start.jitSeconds, wallSeconds - start.wallSeconds);
    }
}
