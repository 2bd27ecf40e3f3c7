package dev.muster.state;

/** One of a key's deadlines: something to look at again at a clock time. */
public record Due(long time, Kind kind, String id) {
    /** What the id names. */
    public enum Kind {
        TASK,
        INSTANCE,
        REQUEST,
        COVERAGE,
        ROLLOUT,
        ROW
    }
}
