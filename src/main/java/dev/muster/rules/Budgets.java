package dev.muster.rules;

import dev.muster.state.cluster.Budget;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Turns a budget into a number of instances. */
public final class Budgets {
    private Budgets() {}

    /** How many of the desired instances may be unavailable; null for no limit. */
    public static @Nullable Integer limit(Budget budget, int desired) {
        return switch (budget.kind()) {
            case NONE -> null;
            case COUNT -> (int) budget.amount();
            case PERCENT ->
                budget.amount() >= 100 ? desired : Math.max(0, Math.min(share(budget, desired), desired - 1));
            case KEEP_COUNT -> allBut((int) budget.amount(), desired);
            case KEEP_PERCENT -> allBut(share(budget, desired), desired);
        };
    }

    /** Whether the budget permits a total outage. A fixed count never does, even if the group shrinks to it. */
    public static boolean allowsTotalOutage(Budget budget) {
        return switch (budget.kind()) {
            case NONE -> true;
            case COUNT -> false;
            case PERCENT -> budget.amount() >= 100;
            case KEEP_COUNT, KEEP_PERCENT -> budget.amount() == 0;
        };
    }

    /** The instances beyond those to keep, but at least one: Aurora relaxes a policy that would block every drain. */
    private static int allBut(int kept, int desired) {
        return Math.max(1, desired - kept);
    }

    /** The percentage of the desired count, rounded up. Not in doubles, where 7% of 100 would round up to 8. */
    private static int share(Budget budget, int desired) {
        long whole = (long) budget.amount();
        if (whole == budget.amount()) {
            return (int) ((whole * desired + 99) / 100);
        }
        return BigDecimal.valueOf(budget.amount())
                .multiply(BigDecimal.valueOf(desired))
                .movePointLeft(2)
                .setScale(0, RoundingMode.CEILING)
                .intValue();
    }
}
