package dev.muster.simulation;

/** Why a wanted instance does not serve. */
enum Cause {
    NEW,
    UPDATE,
    MAINTENANCE,
    FAILURE,
    NODE_FAILURE;

    boolean excusable() {
        return this == NEW || this == UPDATE;
    }

    boolean fault() {
        return this == FAILURE || this == NODE_FAILURE;
    }
}
