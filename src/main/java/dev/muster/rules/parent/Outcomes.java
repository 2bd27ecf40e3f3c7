package dev.muster.rules.parent;

import dev.muster.rules.Rankings;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.parent.OutcomeTally;
import dev.muster.state.parent.ParentTally;
import org.jspecify.annotations.Nullable;

/** Reads the sums over a parent's children that have ended. */
final class Outcomes {
    private Outcomes() {}

    static OutcomeTally sum(ParentTally tally, Outcome outcome) {
        return tally.outcomes.getOrDefault(outcome, OutcomeTally.EMPTY);
    }

    static long total(ParentTally tally, Outcome outcome) {
        OutcomeTally sum = sum(tally, outcome);
        return sum.known().size() + sum.gone();
    }

    static @Nullable TimedId last(ParentTally tally, Outcome outcome) {
        OutcomeTally sum = sum(tally, outcome);
        return later(Rankings.latest(sum.known()), sum.lastGone());
    }

    static @Nullable TimedId later(@Nullable TimedId one, @Nullable TimedId other) {
        return one == null || (other != null && Rankings.ORDER.compare(other, one) > 0) ? other : one;
    }
}
