package dev.muster.state;

/** An entry of a key's deadline queue: the clock time at which to re-evaluate the thing with this id. */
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
