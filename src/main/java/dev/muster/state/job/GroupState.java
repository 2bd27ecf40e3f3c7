package dev.muster.state.job;

import dev.muster.state.Labels;

/** Whether a group is up or down. {@code rules.Allowance} decides it. */
public enum GroupState {
    /** Something serves, and what is missing is within the budget or excused. */
    UP,
    /** Nothing has served since the group became wanted, and its grace runs. That is neither up nor down. */
    STARTING,
    /** Nothing serves, although the budget or an update excuses that. */
    OUTAGE,
    /** The condition of its paging rule holds. */
    OVER_BUDGET;

    public static GroupState of(boolean starting, boolean overBudget, boolean nothingServes) {
        if (starting) {
            return STARTING;
        }
        return overBudget ? OVER_BUDGET : nothingServes ? OUTAGE : UP;
    }

    /** Whether time in this state is downtime. */
    public boolean down() {
        return this == OUTAGE || this == OVER_BUDGET;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
