package dev.muster.simulation;

import dev.muster.simulation.JobSpec.Readiness;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the tasks' readiness checks say. */
final class Checks {
    /** For how long all instances must pass together to show that their check elects no leader. */
    private static final int TOGETHER_SECONDS = 60;

    private final Cluster cluster;
    private final Set<Job> leaderless = new HashSet<>();
    private final Map<Job, Integer> allPassingSince = new HashMap<>();
    private final Set<Job> knownPerInstance = new HashSet<>();

    Checks(Cluster cluster) {
        this.cluster = cluster;
    }

    void step(Job job) {
        if (job.spec.readiness() == Readiness.LEADER) {
            elect(job);
        } else if (job.spec.readiness() == Readiness.PER_INSTANCE) {
            timePassing(job);
        }
        for (Slot slot : job.slots) {
            if (slot.task != null && slot.task.getsTraffic() && !slot.serves()) {
                slot.blame(Cause.FAILURE);
            }
        }
    }

    /** A standby takes over in the second in which its leader goes. */
    private void elect(Job job) {
        List<Task> candidates = job.tasks.stream()
                .filter(task -> task.getsTraffic() && !leaderless.contains(job))
                .toList();
        Task leader = candidates.isEmpty()
                ? null
                : candidates.stream()
                        .filter(task -> task.ready)
                        .findFirst()
                        .orElseGet(() -> cluster.dice.pick(candidates));
        job.tasks.forEach(task -> setReady(task, task == leader));
    }

    private void timePassing(Job job) {
        if (cluster.now > allPassingSince.getOrDefault(job, Cluster.NEVER) + TOGETHER_SECONDS) {
            knownPerInstance.add(job);
        }
        if (job.count() > 1 && job.tasks.size() == job.count() && job.serving() == job.count()) {
            allPassingSince.putIfAbsent(job, cluster.now);
        } else {
            allPassingSince.remove(job);
        }
    }

    /** A release mends the check, and may give it another meaning. */
    void forget(Job job) {
        allPassingSince.remove(job);
        if (knownPerInstance.remove(job)) {
            mend(job);
        }
    }

    /**
     * Makes the leader step down with no successor, or some instances fail their check. The latter waits until it can
     * be told from a leader with standbys.
     */
    void fail(Job job) {
        if (job.spec.readiness() == Readiness.LEADER) {
            leaderless.add(job);
        } else if (knownPerInstance.contains(job)) {
            job.tasks.stream().filter(Task::up).forEach(task -> setReady(task, cluster.dice.oneIn(3)));
        } else {
            cluster.after(30, 120, () -> fail(job));
            return;
        }
        cluster.tell(job, "fails its readiness check");
        cluster.after(5, 900, () -> {
            mend(job);
            cluster.tell(job, "passes its readiness check again");
        });
    }

    private void mend(Job job) {
        leaderless.remove(job);
        // A task that is stopped in the second in which it passes has not served, by the truth's whole seconds.
        job.evaluatedAt = Math.max(job.evaluatedAt, cluster.now + 1);
        if (job.spec.readiness() == Readiness.PER_INSTANCE) {
            job.tasks.forEach(task -> setReady(task, true));
        }
    }

    private void setReady(Task task, boolean ready) {
        if (task.ready != ready) {
            task.ready = ready;
            cluster.changed(task);
        }
    }
}
