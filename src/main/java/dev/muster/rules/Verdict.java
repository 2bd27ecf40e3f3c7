package dev.muster.rules;

import static java.util.Objects.requireNonNull;

import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a rule finds at one instant. {@link ViolationLifecycle} turns a series of verdicts into episodes.
 *
 * @param holds whether the rule's condition is true
 * @param finding is called only while the condition holds or is excused, and then only when an episode fires or
 *     {@link RuleContext#rendersFinding}, so it may scan the subject's state
 * @param mayFire false to keep an episode waiting, however long the condition has held
 * @param nextChange the clock time at which the verdict could change without an event
 * @param excuse null if the condition holds, or if time alone will not make it hold
 * @param firesFrom for the forecast only: if nothing changes, it cannot fire before this time
 * @param firesBefore the same: it cannot fire from this time on
 */
public record Verdict(
        boolean holds,
        Supplier<Finding> finding,
        boolean mayFire,
        long nextChange,
        @Nullable Excuse excuse,
        long firesFrom,
        long firesBefore) {

    public static Verdict of(boolean holds, Supplier<Finding> finding) {
        return new Verdict(holds, finding, true, RuleContext.NEVER, null, Long.MIN_VALUE, RuleContext.NEVER);
    }

    /** Requests a re-evaluation at this time at the latest. */
    public Verdict until(long time) {
        return new Verdict(holds, finding, mayFire, Math.min(nextChange, time), excuse, firesFrom, firesBefore);
    }

    /** Names what keeps the condition false, if it is. */
    public Verdict excusedBy(@Nullable Excuse reason) {
        return reason == null || holds
                ? this
                : new Verdict(false, finding, mayFire, nextChange, reason, firesFrom, firesBefore);
    }

    /** Says when the condition will end by itself, so that no firing is forecast from then on. */
    public Verdict lapsingAt(long time) {
        return new Verdict(holds, finding, mayFire, nextChange, excuse, firesFrom, Math.min(firesBefore, time));
    }

    /**
     * Suppresses firing while another episode, which has been judged at this instant, fires. The {@code for} period
     * keeps running, so this one can fire as soon as the other resolves.
     */
    public Verdict inhibitedBy(@Nullable Episode other) {
        if (other == null) {
            return this;
        }
        Verdict bounded = lapsingAt(requireNonNull(other.state()).firesAt());
        if (other.fired() == null) {
            return bounded;
        }
        long resolves = ViolationLifecycle.clears(other, other.state().excuse()) ? other.due() : RuleContext.NEVER;
        return new Verdict(holds, finding, false, nextChange, excuse, resolves, bounded.firesBefore);
    }

    /** Whether the rule has something to say of a subject that has no episode. */
    public boolean notable() {
        return holds || excuse != null;
    }
}
