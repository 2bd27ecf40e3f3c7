package dev.muster.bench.workload;

/** A job's tasks by their newest state. No simulated task waits for a node, as none does in Nomad's stream. */
public record Counts(long active, long finished, long failed) {
    public static final Counts NONE = new Counts(0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(active + other.active, finished + other.finished, failed + other.failed);
    }

    Counts negated() {
        return new Counts(-active, -finished, -failed);
    }
}
