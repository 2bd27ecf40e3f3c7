package dev.muster.simulation;

import dev.muster.simulation.Deployment.Status;
import dev.muster.simulation.Release.Flaw;
import dev.muster.simulation.Task.Phase;
import dev.muster.simulation.Task.Stop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings tasks into line with their jobs and nodes, much as Nomad does. */
final class Scheduler {
    /** The longest that a task takes to stop, unless it hangs. */
    static final int STOP_SECONDS = 10;

    /** What a task needs besides its start: the scheduler's delay, its predecessor's stop and its health result. */
    static final int OVERHEAD_SECONDS = 2 + STOP_SECONDS + Agents.VERDICT_SECONDS;

    private static final int HANG_SECONDS = 1500;

    private final Cluster cluster;
    private final Dice dice;
    private int placed;

    Scheduler(Cluster cluster) {
        this.cluster = cluster;
        this.dice = cluster.dice;
    }

    void step(Job job) {
        if (cluster.now < job.evaluatedAt) {
            return;
        }
        Deployment deployment = job.deployment;
        if (deployment == null || deployment.version != job.version) {
            deployment = deploy(job);
        }
        stopUnneeded(job);
        if (deployment.rolling()) {
            replaceOutdated(job);
        }
        for (Slot slot : job.slots) {
            if (slot.wanted() && !slot.filled() && cluster.now >= slot.retryAt) {
                fill(job, slot);
            }
        }
        if (deployment.rolling() && job.allServe() && job.liveTasks().stream().allMatch(Scheduler::rolledOut)) {
            end(deployment, Status.SUCCESSFUL);
        }
    }

    private Deployment deploy(Job job) {
        Deployment previous = job.deployment;
        boolean interrupted = previous != null && previous.active();
        boolean update =
                (interrupted && previous.update) || job.liveTasks().stream().anyMatch(Scheduler::outdated);
        if (interrupted) {
            end(previous, Status.CANCELLED);
        }
        int canaries = job.awaitsPromotion() ? Math.min(job.spec.canaries(), job.count()) : 0;
        Deployment deployment = new Deployment(job, update, canaries);
        job.deployment = deployment;
        cluster.changed(deployment);
        for (Task task : job.liveTasks()) {
            if (!outdated(task)) {
                updateInPlace(task, deployment);
            }
        }
        for (Slot slot : job.slots.subList(0, canaries)) {
            Task canary = place(job, slot, job.release, deployment);
            if (canary != null) {
                canary.canary = true;
            }
        }
        return deployment;
    }

    /** Nomad takes the health result back and judges again, while a task that served goes on serving. */
    private void updateInPlace(Task task, Deployment deployment) {
        task.version = deployment.version;
        task.deployment = deployment;
        task.healthy = null;
        if (task.phase == Phase.RUNNING) {
            task.dueAt = Math.min(task.dueAt, cluster.now + dice.between(1, Agents.VERDICT_SECONDS));
        }
        cluster.changed(task);
    }

    private void stopUnneeded(Job job) {
        for (Task task : job.liveTasks()) {
            if (!job.slots.contains(task.slot)) {
                stop(task, Stop.SCALE_DOWN);
            } else if (task.canary && (outdated(task) || !job.deploying())) {
                stop(task, Stop.UPDATE);
            } else if (!task.canary && task.slot.task != task) {
                stop(task, outdated(task) ? Stop.UPDATE : Stop.DUPLICATE);
            }
        }
    }

    private void replaceOutdated(Job job) {
        long room = job.spec.maxParallel()
                - job.slots.stream()
                        .filter(slot -> slot.wanted() && !slot.serves() && !(slot.filled() && outdated(slot.task)))
                        .count();
        for (Slot slot : job.slots) {
            Task old = slot.task;
            if (room > 0 && slot.wanted() && slot.filled() && outdated(old) && mayRunThere(slot)) {
                room--;
                stop(old, Stop.UPDATE);
                fill(job, slot);
            }
        }
    }

    private static boolean mayRunThere(Slot slot) {
        return slot.node == null || slot.node.takesWork();
    }

    private void fill(Job job, Slot slot) {
        Task old = slot.task;
        boolean judged = job.deploying() && !job.awaitsPromotion();
        Task task = place(job, slot, job.promoted, judged ? job.deployment : null);
        if (task != null) {
            slot.task = task;
            task.previous = old != null && namesAsPrevious(old) ? old : null;
            task.waitsFor = old != null && old.stop == Stop.UPDATE && !old.ended() ? old : null;
        }
    }

    /** Nomad links a replacement only to a task that failed, or that the same plan gives up. */
    private boolean namesAsPrevious(Task old) {
        return old.stop == null || old.stoppedAt == cluster.now;
    }

    /** A group of one is away in every release, which may take up to twice as long as the one before. */
    private static int longestStart(Job job, Slot slot, Release release) {
        if (slot.cause() != Cause.UPDATE) {
            return release.startSeconds();
        }
        if (job.serving() > 0) {
            return release.updateSeconds();
        }
        int usual = job.count() == 1 && job.secondsToServe != null ? 2 * job.secondsToServe - OVERHEAD_SECONDS : 0;
        return Math.min(release.updateSeconds(), Math.max(release.outageSeconds(), usual));
    }

    private @Nullable Task place(Job job, Slot slot, Release release, @Nullable Deployment deployment) {
        List<Node> nodes = cluster.nodes.stream()
                .filter(node -> node.takesWork() && (slot.node == null || slot.node == node))
                .toList();
        if (job.noRoom || nodes.isEmpty()) {
            return null;
        }
        String id = "%s-%03d".formatted(job.spec.name(), ++placed);
        Task task = new Task(id, job, slot, dice.pick(nodes), release, cluster.now);
        task.deployment = deployment;
        int longest = longestStart(job, slot, release);
        boolean hangs = job.startsHang || release.flaw() == Flaw.NEVER_STARTS;
        task.dueAt = hangs ? Cluster.NEVER : cluster.now + dice.between((longest + 1) / 2, longest);
        job.tasks.add(task);
        cluster.changed(task);
        return task;
    }

    /** Moves a draining node's services away, then stops its system tasks and ends the drain. */
    void drain(Node node) {
        List<Task> tasks = cluster.tasksOn(node).stream().filter(Task::live).toList();
        List<Task> services =
                tasks.stream().filter(task -> !task.job.spec.system()).toList();
        for (Task task : services) {
            if (node.drain == Node.Drain.FORCED || mayMoveAnother(task.job)) {
                migrate(task);
            }
        }
        if (services.isEmpty()) {
            if (!node.drainSparesSystemJobs) {
                tasks.forEach(this::migrate);
            }
            node.drain = Node.Drain.NONE;
            cluster.changed(node);
        }
    }

    /** Nomad counts every healthy task, also a canary that gets no traffic. */
    private static boolean mayMoveAnother(Job job) {
        return job.tasks.stream().filter(Task::up).count() > job.count() - job.spec.drainPace() && !job.paused;
    }

    private void migrate(Task task) {
        task.migrating = true;
        cluster.changed(task);
        cluster.commit();
        stop(task, Stop.DRAIN);
    }

    /** Gives up the tasks of a node that is no longer heard. Those of services may come back from a disconnect. */
    void giveUp(Node node) {
        for (Task task : cluster.tasksOn(node)) {
            if (task.slot.task == task && task.stop == null) {
                task.slot.blame(Cause.NODE_FAILURE);
            }
            if (node.status == Node.Status.DISCONNECTED && task.up() && !task.canary && !task.job.spec.system()) {
                cluster.move(task, Phase.UNKNOWN);
            } else {
                if (task.stop == null) {
                    task.stop = Stop.NODE_DOWN;
                    task.stoppedAt = cluster.now;
                }
                cluster.move(task, Phase.LOST);
            }
        }
    }

    /** A task that comes back is the twin of its replacement, until the scheduler stops one of the two. */
    void takeBack(Node node) {
        for (Task task : cluster.tasksOn(node)) {
            cluster.move(task, Phase.RUNNING);
            task.dueAt = cluster.now + 1;
            task.job.evaluatedAt = cluster.now + 2;
            if (!task.slot.serves()) {
                task.slot.task = task;
            }
        }
        cluster.jobs.stream()
                .flatMap(job -> job.slots.stream())
                .filter(slot -> slot.node == node)
                .forEach(slot -> slot.retryAt = 0);
    }

    void end(Deployment deployment, Status status) {
        deployment.status = status;
        cluster.changed(deployment);
    }

    private void stop(Task task, Stop why) {
        if (task.slot.task == task) {
            task.slot.blame(why == Stop.DRAIN ? Cause.MAINTENANCE : Cause.UPDATE);
        }
        boolean hangs = why == Stop.UPDATE ? task.job.release.flaw() == Flaw.WAITS_FOR_STOP : dice.oneIn(6);
        task.stop = why;
        task.stoppedAt = cluster.now;
        task.dueAt = cluster.now + (hangs ? HANG_SECONDS : dice.between(1, STOP_SECONDS));
        cluster.changed(task);
    }

    private static boolean outdated(Task task) {
        return task.release.number() != task.job.release.number();
    }

    private static boolean rolledOut(Task task) {
        return !task.slot.wanted() || (!outdated(task) && (task.deployment == null || task.healthy != null));
    }
}
