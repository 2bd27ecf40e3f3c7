package dev.muster.view.metrics;

/** What has been counted for one group. */
record GroupCounts(long restarts, long oomKills, long overBudgetMillis) {
    static final GroupCounts ZERO = new GroupCounts(0, 0, 0);

    GroupCounts plus(GroupCounts other) {
        return new GroupCounts(
                restarts + other.restarts, oomKills + other.oomKills, overBudgetMillis + other.overBudgetMillis);
    }
}
