package dev.muster.bench;

/** A job that is measured. */
enum Contender {
    MUSTER("Muster"),
    BACKTEST("Backtest"),
    ROWS("Rows"),
    TABLES("Tables"),
    COUNTS("Counts"),
    PASS_THROUGH("Pass-through");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
