package dev.muster.simulation;

import dev.muster.simulation.Task.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What people, autoscalers and hardware can do to the cluster, for good or ill. */
final class Commands {
    private final Cluster cluster;
    private final Scheduler scheduler;
    private final Checks checks;
    private final Dice dice;

    Commands(Cluster cluster, Scheduler scheduler, Checks checks) {
        this.cluster = cluster;
        this.scheduler = scheduler;
        this.checks = checks;
        this.dice = cluster.dice;
    }

    void submit(Job job) {
        cluster.jobs.add(job);
        if (job.spec.system()) {
            cluster.nodes.stream()
                    .filter(node -> job.spec.nodes().contains(node.name))
                    .forEach(node -> job.slots.add(new Slot(0, node)));
            register(job, "is submitted");
        } else {
            scale(job, dice.between(1, 5));
        }
    }

    void scale(Job job, int count) {
        if (job.awaitsPromotion() || job.paused || count == job.count()) {
            return;
        }
        // Of twins, one that serves stays. Otherwise no report would show that the other has been missing all along.
        job.slots.sort(Comparator.<Slot>comparingInt(slot -> slot.number).thenComparing(slot -> !slot.serves()));
        while (job.count() > count) {
            job.slots.remove(job.count() - 1);
        }
        while (job.count() < count) {
            job.slots.add(new Slot(nextNumber(job), null));
        }
        job.slots.sort(Comparator.comparingInt(slot -> slot.number));
        register(job, "is scaled to " + count);
    }

    private int nextNumber(Job job) {
        List<Integer> used = job.slots.stream().map(slot -> slot.number).toList();
        if (job.spec.twins() && !used.isEmpty() && dice.oneIn(3)) {
            return dice.pick(used);
        }
        return IntStream.rangeClosed(0, used.size())
                .filter(number -> !used.contains(number))
                .findFirst()
                .orElseThrow();
    }

    void release(Job job, Release release) {
        if (job.paused) {
            return;
        }
        job.release = release;
        if (job.spec.canaries() == 0 || job.count() == 0) {
            job.promoted = release;
        }
        job.slots.forEach(slot -> slot.retryAt = 0);
        register(job, "gets " + release);
        checks.forget(job);
    }

    private void register(Job job, String event) {
        job.version++;
        job.submitted = cluster.now;
        job.evaluatedAt = cluster.now + dice.between(0, 1);
        cluster.changed(job);
        cluster.tell(job, event);
    }

    /** Promotes the canaries, if all of them are healthy. */
    void promote(Job job) {
        Deployment deployment = job.deployment;
        List<Task> canaries =
                job.tasks.stream().filter(task -> task.canary && task.up()).toList();
        if (!job.deploying()
                || deployment.version != job.version
                || !deployment.awaitsPromotion()
                || canaries.size() < deployment.canaries) {
            return;
        }
        deployment.promoted = true;
        job.promoted = job.release;
        for (Task canary : canaries) {
            canary.canary = false;
            canary.slot.task = canary;
            cluster.changed(canary);
        }
        cluster.changed(deployment);
        cluster.tell(job, "has its canaries promoted");
    }

    /** Pauses all tasks of a job, as its schedule does. */
    void pause(Job job) {
        job.paused = true;
        for (Task task : job.liveTasks()) {
            task.timed = true;
            cluster.move(task, Phase.PAUSED);
        }
        cluster.tell(job, "is paused by its schedule");
    }

    void resume(Job job) {
        job.paused = false;
        for (Task task : job.liveTasks()) {
            if (task.phase == Phase.PAUSED) {
                task.dueAt = job.startsHang ? Cluster.NEVER : cluster.now + job.release.startSeconds();
                cluster.move(task, Phase.STARTING);
            }
        }
        cluster.tell(job, "is resumed by its schedule");
    }

    void drain(Node node, Node.Drain drain) {
        node.eligible = false;
        node.drain = drain;
        node.drainSparesSystemJobs = dice.oneIn(2);
        cluster.changed(node);
        cluster.tell(node, "is drained, " + drain + (node.drainSparesSystemJobs ? ", but for system jobs" : ""));
    }

    /** Once its drain is over, reboots a node some times and gives it work again. */
    void rebootWhenDrained(Node node, int reboots) {
        cluster.after(5, 60, () -> {
            if (node.draining()) {
                rebootWhenDrained(node, reboots);
            } else if (reboots == 0) {
                cluster.after(1, 300, () -> makeEligible(node));
            } else {
                setStatus(node, dice.pick(List.of(Node.Status.DOWN, Node.Status.DISCONNECTED)));
                cluster.after(30, 240, () -> {
                    setStatus(node, Node.Status.READY);
                    rebootWhenDrained(node, reboots - 1);
                });
            }
        });
    }

    void makeEligible(Node node) {
        node.eligible = true;
        node.drain = Node.Drain.NONE;
        cluster.changed(node);
        cluster.tell(node, "is eligible");
    }

    void setStatus(Node node, Node.Status status) {
        if (node.status == status) {
            return;
        }
        if (node.ready()) {
            node.shutDown = !node.eligible && !node.busy;
        }
        node.status = status;
        cluster.changed(node);
        cluster.tell(node, "is " + status);
        cluster.commit();
        if (node.ready()) {
            scheduler.takeBack(node);
        } else {
            scheduler.giveUp(node);
        }
    }
}
