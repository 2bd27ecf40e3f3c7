package dev.muster.rules.job.view;

import dev.muster.rules.Budgets;
import dev.muster.rules.RuleContext;
import dev.muster.state.cluster.Budget;
import dev.muster.state.job.Outage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The missing instances of a service's group, and its budget.
 *
 * @param outages one for each missing instance, the gravest first
 * @param unexcused how many of them neither grace nor an update excuses
 * @param nextExpiry when the next excuse ends
 */
public record Shortfall(
        int desired, int serving, Budget budget, Map<Outage, Integer> outages, int unexcused, long nextExpiry) {
    /** A placeholder for a complete group, or one that is not a service's. Its counts are meaningless. */
    public static final Shortfall NONE = new Shortfall(0, 0, Budget.NONE, Map.of(), 0, RuleContext.NEVER);

    /** How many instances may be unavailable; null for no limit. */
    public @Nullable Integer limit() {
        return Budgets.limit(budget, desired);
    }

    /** Whether more are missing without an excuse than the budget allows, or one is and nothing serves. */
    public boolean overBudget() {
        Integer limit = limit();
        boolean totalOutage = serving == 0 && unexcused > 0 && !Budgets.allowsTotalOutage(budget);
        return totalOutage || (limit != null && unexcused > limit);
    }
}
