package dev.muster.state.violation;

import org.jspecify.annotations.Nullable;

/**
 * A condition that turned true and has not yet stayed false for long enough, or one that only an excuse keeps false.
 *
 * @param falseSince null while the condition is true
 * @param fired null until it fires
 * @param due when it will fire or clear unless the condition changes
 * @param ahead whether the condition has not turned true yet. The times then mean nothing
 * @param state null until it is judged, which one that an earlier release stored has not been
 */
public record Episode(
        long since,
        @Nullable Long falseSince,
        @Nullable Violation fired,
        long due,
        boolean ahead,
        @Nullable RuleState state) {

    /** That of a condition which an excuse keeps from turning true. */
    public static final Episode AHEAD = new Episode(0, 0L, null, Long.MAX_VALUE, true, null);

    public Episode(long since, @Nullable Long falseSince, @Nullable Violation fired, long due) {
        this(since, falseSince, fired, due, false, null);
    }

    public Episode with(RuleState present) {
        return new Episode(since, falseSince, fired, due, ahead, present);
    }
}
