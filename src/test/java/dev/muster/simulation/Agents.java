package dev.muster.simulation;

import dev.muster.simulation.Release.Flaw;
import dev.muster.simulation.Task.Phase;
import java.util.List;

/** What the nodes do with their tasks: start them, judge their health, restart them and end them. */
final class Agents {
    /** The longest wait of a running task for its health result. */
    static final int VERDICT_SECONDS = 10;

    /** How often a task restarts in place before it fails. */
    static final int RESTARTS = 2;

    private final Cluster cluster;

    Agents(Cluster cluster) {
        this.cluster = cluster;
    }

    void step(Job job) {
        for (Task task : List.copyOf(job.tasks)) {
            if (task.waitsFor != null && (task.waitsFor.ended() || task.stop != null)) {
                task.dueAt += task.stop == null ? cluster.now - task.created : 0;
                task.waitsFor = null;
            }
            if (task.waitsFor == null && task.node.ready() && cluster.now >= task.dueAt) {
                advance(task);
            }
        }
    }

    private void advance(Task task) {
        task.dueAt = Cluster.NEVER;
        if (task.stop != null) {
            cluster.move(task, Phase.KILLED);
        } else if (task.phase == Phase.STARTING || task.phase == Phase.RESTARTING) {
            run(task);
        } else if (task.phase == Phase.RUNNING && task.release.flaw() == Flaw.CRASHES) {
            crash(task);
        } else if (task.phase == Phase.RUNNING && task.deployment != null && task.healthy == null) {
            judge(task);
        }
    }

    private void run(Task task) {
        // A task that was called unhealthy only for being slow to start serves once it runs.
        boolean late = Boolean.FALSE.equals(task.healthy) && task.steps.isEmpty();
        task.proven |= task.deployment == null || late;
        task.dueAt = cluster.now + cluster.dice.between(1, VERDICT_SECONDS);
        cluster.move(task, Phase.RUNNING);
    }

    private void judge(Task task) {
        task.healthy = task.proven || task.release.flaw() != Flaw.UNHEALTHY;
        task.proven = task.healthy;
        if (!task.healthy) {
            blame(task);
        }
        cluster.changed(task);
    }

    void crash(Task task) {
        if (task.restarts >= RESTARTS) {
            fail(task);
            return;
        }
        task.restarts++;
        task.dueAt = cluster.now + cluster.dice.between(15, 100);
        blame(task);
        cluster.move(task, Phase.RESTARTING);
    }

    /** As in Nomad, a system task that has failed stays so until its job or node changes. */
    void fail(Task task) {
        if (task.slot.task == task) {
            task.slot.retryAt = task.job.spec.system() ? Cluster.NEVER : cluster.now + cluster.dice.between(5, 400);
        }
        blame(task);
        cluster.move(task, Phase.FAILED);
    }

    void loseOneProcess(Task task) {
        blame(task);
        cluster.move(task, Phase.HALF_DEAD);
    }

    private static void blame(Task task) {
        if (task.slot.task == task) {
            task.slot.blame(Cause.FAILURE);
        }
    }
}
