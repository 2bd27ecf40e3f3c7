package dev.muster.simulation;

import dev.muster.simulation.Release.Flaw;
import java.util.Comparator;
import java.util.List;

/** An hour's deliberate changes. Each stays within its budget or its excuse, and often only just. */
final class HealthyChanges {
    private final Cluster cluster;
    private final Commands commands;
    private final Timings settings;
    private final Dice dice;

    HealthyChanges(Cluster cluster, Commands commands, Timings settings) {
        this.cluster = cluster;
        this.commands = commands;
        this.settings = settings;
        this.dice = cluster.dice;
    }

    /** A release that is either quick, or as slow as the settings allow. */
    Release release(JobSpec job, int number) {
        int start = (job.system() ? settings.coverageFor() : settings.grace()) - Scheduler.OVERHEAD_SECONDS;
        int update = settings.updateExcuse(job) - Scheduler.OVERHEAD_SECONDS;
        int outage = settings.outageGrace() - Scheduler.OVERHEAD_SECONDS;
        return new Release(number, Flaw.NONE, dice.oneIn(2) ? 20 : start, dice.oneIn(2) ? 20 : update, outage);
    }

    /** Releases and changes of count. */
    void planChanges() {
        for (Job job : cluster.jobs) {
            cluster.after(60, 2400, () -> update(job, dice.between(1, 3)));
            if (!job.spec.system()) {
                planService(job);
            }
        }
    }

    /** Pauses, and the drain of one node that every job can spare. */
    void planMaintenance() {
        for (Job job : cluster.jobs) {
            if (!job.spec.system() && dice.oneIn(5)) {
                cluster.after(60, 2400, () -> pause(job));
            }
        }
        if (dice.oneIn(2)) {
            cluster.after(60, 1800, () -> maintain(dice.pick(cluster.nodes), dice.between(1, 3)));
        }
    }

    private void planService(Job job) {
        keepPromoting(job);
        cluster.after(60, 3000, () -> scale(job, dice.between(job.spec.required() ? 1 : 0, 6)));
        if (dice.oneIn(4)) {
            cluster.after(60, 2400, () -> autoscale(job, dice.between(1, 4), dice.between(3, 8)));
        }
    }

    /** Rolls releases out one after another, each as soon as the one before is done. */
    private void update(Job job, int times) {
        boolean free = job.settled() && !job.awaitsPromotion() && !anyDrain() && !cluster.changeFreeze;
        // A system job has no other node to go to, so its update could take all that a drain has left.
        free &= !job.spec.system()
                || job.count() > job.spec.maxParallel() + 1
                || cluster.nodes.stream().allMatch(Node::takesWork);
        if (free) {
            commands.release(job, release(job.spec, job.release.number() + 1));
        }
        int left = free ? times - 1 : times;
        if (left > 0) {
            cluster.after(1, 20, () -> update(job, left));
        }
    }

    private void keepPromoting(Job job) {
        cluster.after(30, 600, () -> {
            if (!cluster.changeFreeze) {
                commands.promote(job);
            }
            keepPromoting(job);
        });
    }

    /** A smaller group has a smaller budget, which a drain may be using. */
    private void scale(Job job, int count) {
        boolean moving = anyDrain() || job.slots.stream().anyMatch(slot -> slot.cause() == Cause.MAINTENANCE);
        // A higher number goes before a twin, so a task that serves could go while the twin still starts.
        moving |= job.spec.twins() && !job.allServe();
        boolean grows = count > job.count() && job.count() > 0;
        if ((!moving || grows) && !cluster.changeFreeze && !leavesOnlyUpdating(job, count)) {
            commands.scale(job, count);
        }
    }

    /** The pace of an update was set for the old count, and may be too slow if nothing else serves. */
    private static boolean leavesOnlyUpdating(Job job, int count) {
        List<Slot> kept = job.slots.stream()
                .sorted(Comparator.comparingInt(slot -> slot.number))
                .limit(count)
                .toList();
        return kept.stream().noneMatch(Slot::serves) && kept.stream().anyMatch(slot -> slot.cause() == Cause.UPDATE);
    }

    private void autoscale(Job job, int low, int times) {
        scale(job, low + dice.between(0, 2));
        if (times > 1) {
            cluster.after(20, 240, () -> autoscale(job, low, times - 1));
        }
    }

    private void pause(Job job) {
        if (job.settled() && !anyDrain()) {
            commands.pause(job);
            cluster.after(60, 1200, () -> commands.resume(job));
        }
    }

    /** Drains a node, reboots it some times, and gives it work again. */
    private void maintain(Node node, int reboots) {
        if (!node.takesWork() || !cluster.jobs.stream().allMatch(job -> canSpare(job, node))) {
            cluster.after(30, 120, () -> maintain(node, reboots));
            return;
        }
        commands.drain(node, Node.Drain.PACED);
        commands.rebootWhenDrained(node, reboots);
    }

    private static boolean canSpare(Job job, Node node) {
        if (job.count() == 0 || !job.spec.nodes().contains(node.name)) {
            return true;
        }
        int away = job.spec.system() ? 1 : job.spec.drainPace();
        return job.settled() && (job.spec.nodeAgent() || job.spec.tolerates(away, job.count() - away, job.count()));
    }

    private boolean anyDrain() {
        return cluster.nodes.stream().anyMatch(Node::draining);
    }
}
