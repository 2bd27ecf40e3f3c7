package dev.muster.state.cluster;

/** What is known of a task's fitness to serve, beyond its state. */
public enum Health {
    /** It has no check. */
    UNCHECKED,
    HEALTHY,
    UNHEALTHY,
    /** It has a check that has not answered yet. */
    AWAITED,
    /** Its main process is not running, although a helper process may be. */
    MAIN_DOWN
}
