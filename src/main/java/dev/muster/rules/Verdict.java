package dev.muster.rules;

import dev.muster.state.violation.Finding;
import java.util.function.Supplier;

/**
 * What a rule finds at one instant. {@link ViolationLifecycle} turns a series of verdicts into episodes.
 *
 * @param holds whether the rule's condition is true
 * @param finding is called only at the instant at which an episode fires, so it may scan the subject's state
 * @param mayFire false to keep an episode waiting, however long the condition has held
 * @param nextChange the clock time at which the verdict could change without an event
 */
public record Verdict(boolean holds, Supplier<Finding> finding, boolean mayFire, long nextChange) {
    public static Verdict of(boolean holds, Supplier<Finding> finding) {
        return new Verdict(holds, finding, true, RuleContext.NEVER);
    }

    /** Requests a re-evaluation at this time at the latest. */
    public Verdict until(long time) {
        return new Verdict(holds, finding, mayFire, Math.min(nextChange, time));
    }

    /**
     * Suppresses firing. The {@code for} period keeps running, so the episode can fire as soon as the inhibition ends.
     */
    public Verdict inhibitedIf(boolean inhibited) {
        return new Verdict(holds, finding, !inhibited, nextChange);
    }
}
