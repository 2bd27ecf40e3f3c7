package dev.muster.simulation;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job as the scheduler holds it. */
final class Job {
    final JobSpec spec;
    final List<Slot> slots = new ArrayList<>();
    /** Those that have not ended. */
    final List<Task> tasks = new ArrayList<>();

    /** Rises with every submission, also of a mere change of count. */
    int version = -1;

    int submitted;
    Release release;
    /** The release that replacements get while the canaries of a newer one await promotion. */
    Release promoted;

    @Nullable
    Deployment deployment;
    /** The scheduler leaves the job alone until this second. */
    int evaluatedAt;

    boolean noRoom;
    /** Whether no new task starts, whatever its release, as when an image registry is down. */
    boolean startsHang;

    boolean paused;
    /** Of batch work: whether the scheduler has nothing left to run. */
    boolean dead;
    /** How long its last task took from its creation to serving. */
    @Nullable
    Integer secondsToServe;

    Job(JobSpec spec, Release release) {
        this.spec = spec;
        this.release = release;
        this.promoted = release;
    }

    int count() {
        return slots.size();
    }

    boolean awaitsPromotion() {
        return release.number() != promoted.number();
    }

    boolean deploying() {
        return deployment != null && deployment.active();
    }

    /** Whether nothing is under way, and every wanted instance serves. */
    boolean settled() {
        return !paused && deployment != null && deployment.version == version && !deploying() && allServe();
    }

    boolean allServe() {
        return slots.stream().allMatch(slot -> !slot.wanted() || slot.serves());
    }

    int serving() {
        return (int) tasks.stream().filter(Task::serves).count();
    }

    /** Whether an instance is missing for a cause that nothing excuses. */
    boolean hurt() {
        return slots.stream().map(Slot::cause).anyMatch(cause -> cause != null && !cause.excusable());
    }

    /** Times the tasks that have begun to serve. */
    void timeStarts(int now) {
        for (Task task : tasks) {
            if (!task.timed && task.serves()) {
                task.timed = true;
                secondsToServe = now - task.created;
            }
        }
    }

    List<Task> liveTasks() {
        return tasks.stream().filter(Task::live).toList();
    }
}
