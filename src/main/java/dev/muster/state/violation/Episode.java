package dev.muster.state.violation;

import org.jspecify.annotations.Nullable;

/**
 * A condition that turned true and has not yet stayed false for long enough.
 *
 * @param falseSince null while the condition is true
 * @param fired null until it fires
 * @param due when it will fire or clear unless the condition changes
 */
public record Episode(
        long since, @Nullable Long falseSince, @Nullable Violation fired, long due) {}
