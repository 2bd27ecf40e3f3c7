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
        /** A few tasks of a job at a time, and the next once their replacements are up. */
        PACED,
        FORCED
    }

    final String name;
    Status status = Status.READY;
    boolean eligible = true;
    Drain drain = Drain.NONE;
    boolean drainSparesSystemJobs;
    /** Whether it holds a service's task that is meant to run. */
    boolean busy;
    /** Whether it last went down by plan: it took no work, and was not busy. */
    boolean shutDown;

    Node(String name) {
        this.name = name;
    }

    /** Each node has its own, so that a job's datacenters say which nodes fit it. */
    static String datacenter(String node) {
        return "dc-" + node;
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
