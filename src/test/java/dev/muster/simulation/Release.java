package dev.muster.simulation;

/**
 * One version of a job's code.
 *
 * @param startSeconds the longest that a task takes to start
 * @param updateSeconds the same for a task that replaces one of an older release
 * @param outageSeconds the same if nothing else of the job serves meanwhile
 */
record Release(int number, Flaw flaw, int startSeconds, int updateSeconds, int outageSeconds) {
    enum Flaw {
        NONE,
        NEVER_STARTS,
        /** The task that it replaces hangs while it stops, and the new one waits for that. */
        WAITS_FOR_STOP,
        UNHEALTHY,
        CRASHES
    }
}
