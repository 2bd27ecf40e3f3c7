package dev.muster.simulation;

import dev.muster.simulation.JobSpec.Readiness;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of an instance: an allocation, in Nomad's words. */
final class Task {
    enum Phase {
        STARTING,
        RUNNING,
        /** It has crashed, and starts again in place. */
        RESTARTING,
        /** One of its two main processes has exited for good. */
        HALF_DEAD,
        /** Its schedule has paused it. */
        PAUSED,
        /** Its node is disconnected. */
        UNKNOWN,
        SUCCEEDED,
        KILLED,
        FAILED,
        LOST
    }

    /** Why the scheduler told it to stop. */
    enum Stop {
        UPDATE,
        SCALE_DOWN,
        DRAIN,
        NODE_DOWN,
        DUPLICATE
    }

    record Step(int second, Phase phase) {}

    final String id;
    final Job job;
    final Slot slot;
    final Node node;
    final Release release;
    final int created;
    final List<Step> steps = new ArrayList<>();

    Phase phase = Phase.STARTING;
    /** The job's version when the task was placed or last updated in place. */
    int version;
    /** The deployment that judges its health, if one does. */
    @Nullable
    Deployment deployment;

    @Nullable
    Boolean healthy;
    /** Whether it has got past its first health result, or needed none. */
    boolean proven;

    /** Whether it passes its job's readiness check, while it is up. */
    boolean ready;
    /** Whether its time to serve has been taken, or can no longer be. */
    boolean timed;
    /** The task that the scheduler says it replaces. */
    @Nullable
    Task previous;

    boolean canary;
    boolean migrating;
    int restarts;

    @Nullable
    Stop stop;

    int stoppedAt;
    /** The task that has to end before this one can start. */
    @Nullable
    Task waitsFor;
    /** When its node next moves it on. */
    int dueAt;

    Task(String id, Job job, Slot slot, Node node, Release release, int created) {
        this.id = id;
        this.job = job;
        this.slot = slot;
        this.node = node;
        this.release = release;
        this.created = created;
        this.version = job.version;
        this.ready = job.spec.readiness() != Readiness.LEADER;
    }

    boolean ended() {
        return phase == Phase.SUCCEEDED || phase == Phase.KILLED || phase == Phase.FAILED || phase == Phase.LOST;
    }

    /** Whether the scheduler counts on it. */
    boolean live() {
        return stop == null && !ended() && phase != Phase.UNKNOWN;
    }

    boolean standby() {
        return canary && job.spec.canaryTags();
    }

    boolean up() {
        return phase == Phase.RUNNING && stop == null && proven;
    }

    boolean getsTraffic() {
        return up() && !standby();
    }

    /** A leader's standbys serve for as long as they have one. */
    boolean serves() {
        return getsTraffic()
                && (ready
                        || (job.spec.readiness() == Readiness.LEADER
                                && job.tasks.stream().anyMatch(task -> task.ready && task.getsTraffic())));
    }
}
