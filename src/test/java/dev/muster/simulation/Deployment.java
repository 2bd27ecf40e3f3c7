package dev.muster.simulation;

/** The rollout of one version of a job. As in Nomad, a change of count has one too. */
final class Deployment {
    enum Status {
        RUNNING,
        PAUSED,
        SUCCESSFUL,
        FAILED,
        CANCELLED
    }

    final Job job;
    final int version;
    /** Whether it replaces tasks, and does not only change the count. */
    final boolean update;

    final int canaries;
    Status status = Status.RUNNING;
    boolean promoted;

    Deployment(Job job, boolean update, int canaries) {
        this.job = job;
        this.version = job.version;
        this.update = update;
        this.canaries = canaries;
    }

    boolean active() {
        return status == Status.RUNNING || status == Status.PAUSED;
    }

    boolean awaitsPromotion() {
        return canaries > 0 && !promoted;
    }

    boolean rolling() {
        return status == Status.RUNNING && !awaitsPromotion();
    }
}
