package dev.muster.rules.job.view;

import dev.muster.rules.Allowance;
import dev.muster.rules.RuleContext;
import dev.muster.state.job.Outage;
import java.util.Map;

/**
 * The missing instances of a service's group, and its budget.
 *
 * @param outages one for each missing instance, the gravest first
 * @param unexcused how many of them neither grace nor an update excuses
 * @param nextExpiry when the next excuse ends
 * @param since when the group last had all its instances
 * @param overBudgetSince when it was last within its budget without any excuse; 0 if it is now
 */
public record Shortfall(
        int desired,
        int serving,
        Allowance allowance,
        Map<Outage, Integer> outages,
        int unexcused,
        long nextExpiry,
        long since,
        long overBudgetSince) {

    /** A placeholder for a complete group, or one that is not a service's. Its counts are meaningless. */
    public static final Shortfall NONE = new Shortfall(0, 0, Allowance.UNLIMITED, Map.of(), 0, RuleContext.NEVER, 0, 0);

    /** Whether the condition of {@code availability} holds. */
    public boolean overBudget() {
        return allowance.exceeded(serving, unexcused);
    }
}
