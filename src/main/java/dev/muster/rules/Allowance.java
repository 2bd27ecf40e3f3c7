package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.row.GroupStats;
import dev.muster.state.cluster.Budget;
import dev.muster.state.job.GroupState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A budget, applied to a group's desired count. It holds the one decision of what "down" means, which the alerts, the
 * drain check, the SLA figures, the metrics and the views all ask for. The disruption gate shares {@link #covers}.
 *
 * @param limit how many instances may be unavailable; null for any number
 * @param outageAllowed whether the group's owner accepts that nothing serves
 */
public record Allowance(@Nullable Integer limit, boolean outageAllowed) {
    public static final Allowance UNLIMITED = new Allowance(null, true);

    public static Allowance of(Budget budget, int desired) {
        return new Allowance(limit(budget, desired), allowsTotalOutage(budget));
    }

    /** That of a service's group, from its row. */
    public static Allowance of(GroupStats group) {
        return new Allowance(
                group.maxUnavailable(), group.maxUnavailable() == null || Boolean.TRUE.equals(group.outageAllowed()));
    }

    /** The state in a service's row. Releases up to 0.2.0 wrote none, so theirs is decided as if nothing were excused. */
    public static GroupState stateOf(GroupStats group) {
        return requireNonNullElseGet(group.state(), () -> {
            int missing = requireNonNullElse(group.unavailable(), 0);
            return of(group).state(group.available(), missing, missing, false);
        });
    }

    /** Whether this many instances may be unavailable at once. */
    public boolean covers(int unavailable) {
        return limit == null || unavailable <= limit;
    }

    /** Whether this few instances may be left serving. */
    public boolean accepts(int serving) {
        return serving > 0 || outageAllowed;
    }

    /** The condition of {@code availability}: too many are missing without an excuse, or one is and nothing serves. */
    public boolean exceeded(int serving, int unexcused) {
        return unexcused > 0 && !(covers(unexcused) && accepts(serving));
    }

    /**
     * Whether a group is up or down.
     *
     * @param unexcused those of the {@code missing} instances that neither grace nor an update excuses
     * @param inGrace whether nothing has served since the group became wanted, and its grace runs
     */
    public GroupState state(int serving, int missing, int unexcused, boolean inGrace) {
        boolean nothingServes = serving == 0 && missing > 0;
        return GroupState.of(inGrace && nothingServes, exceeded(serving, unexcused), nothingServes);
    }

    private static @Nullable Integer limit(Budget budget, int desired) {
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
    private static boolean allowsTotalOutage(Budget budget) {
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
