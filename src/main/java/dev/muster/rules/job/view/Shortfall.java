package dev.muster.rules.job.view;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Allowance;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.state.cluster.Reason;
import dev.muster.state.job.Outage;
import dev.muster.state.violation.Excuse;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The missing instances of a service's group, and its budget.
 *
 * @param outages one for each missing instance, the gravest first
 * @param unexcused how many of them neither grace nor an update excuses
 * @param excused the others, by their excuse, in the order in which those end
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
        NavigableMap<Excuse, Integer> excused,
        long nextExpiry,
        long since,
        long overBudgetSince) {

    /** A placeholder for a complete group, or one that is not a service's. Its counts are meaningless. */
    public static final Shortfall NONE = new Shortfall(
            0, 0, Allowance.UNLIMITED, Map.of(), 0, Collections.emptyNavigableMap(), RuleContext.NEVER, 0, 0);

    /** Whether the condition of {@code availability} holds. */
    public boolean overBudget() {
        return allowance.exceeded(serving, unexcused);
    }

    /**
     * The alert's {@code cause} label; null if no instance is missing. Alertmanager groups all node-failure alerts into
     * one page, so that cause is given only if the group would be within budget without the lost nodes.
     */
    public @Nullable String cause() {
        if (outages.isEmpty()) {
            return null;
        }
        Map<Outage, Integer> others = new LinkedHashMap<>(outages);
        others.keySet().removeIf(outage -> outage.cause() == Reason.NODE_FAILURE);
        int lost = Counts.total(outages) - Counts.total(others);
        boolean nodes = others.isEmpty() || (lost > 0 && unexcused - lost <= requireNonNullElse(allowance.limit(), 0));
        return Objects.toString(
                nodes ? Reason.NODE_FAILURE : others.keySet().iterator().next().cause(), "new");
    }

    /** The first excuse at whose end a condition on the number of unexcused instances is true; null if there is none. */
    public @Nullable Excuse excuse(IntPredicate condition) {
        int lapsed = unexcused;
        for (Map.Entry<Excuse, Integer> next : excused.entrySet()) {
            lapsed += next.getValue();
            if (condition.test(lapsed)) {
                return next.getKey();
            }
        }
        return null;
    }
}
