package dev.muster.view.metrics;

/** What has been counted for one group. */
record Tally(long restarts, long oomKills, long overBudgetMillis) {
    static final Tally ZERO = new Tally(0, 0, 0);

    Tally plus(Tally other) {
        return new Tally(
                restarts + other.restarts, oomKills + other.oomKills, overBudgetMillis + other.overBudgetMillis);
    }
}
