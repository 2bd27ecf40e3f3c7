package dev.muster.state;

/** An entry in a key's agenda: something to look at again at a clock time. */
public record Due(long time, Kind kind, String id) {
    /** What the id names. */
    public enum Kind {
        TASK,
        INSTANCE,
        REQUEST,
        COVERAGE,
        ROW
    }
}
