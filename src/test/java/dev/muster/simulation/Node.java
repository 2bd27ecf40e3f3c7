package dev.muster.simulation;

/** A machine. */
final class Node {
    enum Status {
        READY,
        DISCONNECTED,
        DOWN
    }

    /** How a drain moves the tasks of services. */
    enum Drain {
        NONE,
        /** One task of a job at a time, and only while all its instances serve. */
        PACED,
        FORCED
    }

    final String name;
    Status status = Status.READY;
    boolean eligible = true;
    Drain drain = Drain.NONE;
    boolean drainSparesSystemJobs;

    Node(String name) {
        this.name = name;
    }

    boolean ready() {
        return status == Status.READY;
    }

    boolean draining() {
        return drain != Drain.NONE;
    }

    boolean takesWork() {
        return ready() && eligible;
    }
}
