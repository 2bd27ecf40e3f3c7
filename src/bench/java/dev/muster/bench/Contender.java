package dev.muster.bench;

/** A job that is measured. */
enum Contender {
    MUSTER("Muster"),
    TABLES("Tables"),
    COUNTS("Counts"),
    PASS_THROUGH("Pass-through"),
    CHAINED("Pass-through without a shuffle");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title;
    }
}
