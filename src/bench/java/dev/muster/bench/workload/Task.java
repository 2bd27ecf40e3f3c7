package dev.muster.bench.workload;

import org.jspecify.annotations.Nullable;

/** A simulated run of one instance. Times are epoch milliseconds, and 0 until they have happened. */
final class Task implements Thing {
    enum State {
        STARTING,
        RUNNING,
        STOPPING,
        SUCCEEDED,
        KILLED,
        FAILED,
        LOST;

        boolean active() {
            return this == STARTING || this == RUNNING || this == STOPPING;
        }

        Counts counts() {
            return switch (this) {
                case STARTING, RUNNING, STOPPING -> new Counts(1, 0, 0);
                case SUCCEEDED, KILLED -> new Counts(0, 1, 0);
                case FAILED, LOST -> new Counts(0, 0, 1);
            };
        }
    }

    /** Why the scheduler wants a task gone. */
    enum Stop {
        UPDATE,
        MAINTENANCE,
        REQUEST,
        NODE_FAILURE
    }

    final String id;
    final Job job;
    final int slot;
    final Node node;
    final int specVersion;
    final @Nullable String deployment;
    final long created;

    @Nullable
    String previous;

    State state = State.STARTING;

    @Nullable
    Stop stop;

    boolean healthy;
    int restarts;
    long started;
    long ended;
    long createIndex;

    /** The state that was last written. */
    @Nullable
    State reported;

    boolean reportedServing;

    Task(String id, Job job, int slot, Node node, long created) {
        this.id = id;
        this.job = job;
        this.slot = slot;
        this.node = node;
        this.specVersion = job.specVersion;
        this.deployment = job.deployment;
        this.created = created;
    }

    boolean meantToRun() {
        return state == State.STARTING || state == State.RUNNING;
    }

    @Nullable
    Integer exitCode() {
        return switch (state) {
            case SUCCEEDED -> Integer.valueOf(0);
            case KILLED -> Integer.valueOf(130);
            case FAILED -> Integer.valueOf(1);
            case STARTING, RUNNING, STOPPING, LOST -> restarts > 0 ? Integer.valueOf(1) : null;
        };
    }
}
