package dev.muster.state;

import org.jspecify.annotations.Nullable;

/** A job's runs in Armada's terms. */
public record RunTally(
        int runs, int attempts, int returned, @Nullable Mark latest) {
    public static final RunTally EMPTY = new RunTally(0, 0, 0, null);
}
