package dev.muster.state.violation;

/** What has become of a child job's firing violation. */
public enum ChildAlert {
    /** It has an alert of its own. */
    PASSED,
    /** It is part of an {@link Overflow}. */
    COUNTED,
    /** The same, but its condition no longer holds. */
    CLEARING
}
