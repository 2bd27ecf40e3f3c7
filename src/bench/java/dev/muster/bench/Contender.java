package dev.muster.bench;

/** A job that is measured. */
enum Contender {
    MUSTER("Muster"),
    FOUR_STREAMS("Muster with four streams"),
    TABLES("Tables"),
    COUNTS("Counts"),
    PASS_THROUGH("Pass-through");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    /** The text of Muster's settings file. */
    String settings() {
        return this == FOUR_STREAMS ? "streams: [runs, job-stats, client-status, node-status]" : "";
    }

    @Override
    public String toString() {
        return title;
    }
}
