package dev.muster.bench.workload;

/** What happens in a cluster. {@link Stories} has the benchmark's. */
public interface Story {
    /** Writes what is there at the start, and schedules what follows. */
    void begin(Simulation simulation);
}
