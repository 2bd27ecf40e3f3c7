package dev.muster.bench;

/**
 * What a run cost, from the job's submission to its end.
 *
 * @param cpuSeconds of the whole process, the collector and the JIT compiler included
 */
record Usage(double cpuSeconds, double wallSeconds) {}
