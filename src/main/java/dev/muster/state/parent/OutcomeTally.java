package dev.muster.state.parent;

import dev.muster.state.Ranking;
import dev.muster.state.TimedId;
import org.jspecify.annotations.Nullable;

/**
 * A parent's children with one outcome.
 *
 * @param known those that are still in state, whose outcome can still change
 * @param gone how many have left the state with this outcome
 * @param lastGone the latest of those
 */
public record OutcomeTally(
        Ranking known, long gone, @Nullable TimedId lastGone) {
    public static final OutcomeTally EMPTY = new OutcomeTally(Ranking.EMPTY, 0, null);
}
