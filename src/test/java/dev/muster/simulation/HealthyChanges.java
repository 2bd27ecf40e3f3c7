package dev.muster.simulation;

import dev.muster.simulation.Release.Flaw;
import java.util.List;

/** An hour's deliberate changes. Each stays within its budget or its excuse, and often only just. */
final class HealthyChanges {
    /** What a task needs besides its start: the scheduler's delay, its predecessor's stop and its health result. */
    private static final int OVERHEAD_SECONDS = 2 + Scheduler.STOP_SECONDS + Agents.VERDICT_SECONDS;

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
        int start = (job.system() ? settings.coverageFor() : settings.grace()) - OVERHEAD_SECONDS;
        int update = settings.updateExcuse(job) - OVERHEAD_SECONDS;
        return new Release(number, Flaw.NONE, dice.oneIn(2) ? 20 : start, dice.oneIn(2) ? 20 : update);
    }

    void plan() {
        for (Job job : cluster.jobs) {
            cluster.after(60, 2400, () -> update(job, dice.between(1, 3)));
            if (!job.spec.system()) {
                planService(job);
            }
        }
        if (dice.oneIn(2)) {
            cluster.after(60, 1800, () -> maintain(dice.pick(cluster.nodes), dice.between(1, 3)));
        }
    }

    private void planService(Job job) {
        keepPromoting(job);
        cluster.after(60, 3000, () -> scale(job, dice.between(0, 6)));
        if (dice.oneIn(4)) {
            cluster.after(60, 2400, () -> autoscale(job, dice.between(1, 4), dice.between(3, 8)));
        }
        if (dice.oneIn(5)) {
            cluster.after(60, 2400, () -> pause(job));
        }
    }

    /** Rolls releases out one after another, each as soon as the one before is done. */
    private void update(Job job, int times) {
        boolean free = job.settled() && !job.awaitsPromotion() && !anyDrain();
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
            commands.promote(job);
            keepPromoting(job);
        });
    }

    /** A smaller group has a smaller budget, which a drain may be using. */
    private void scale(Job job, int count) {
        boolean moving = anyDrain() || job.slots.stream().anyMatch(slot -> slot.cause() == Cause.MAINTENANCE);
        // A higher number goes before a twin, so a task that serves could go while the twin still starts.
        moving |= job.spec.twins() && !job.allServe();
        if (!moving || (count > job.count() && job.count() > 0)) {
            commands.scale(job, count);
        }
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
        if (!node.takesWork() || !cluster.jobs.stream().allMatch(HealthyChanges::canSpareOne)) {
            cluster.after(30, 120, () -> maintain(node, reboots));
            return;
        }
        commands.drain(node, Node.Drain.PACED);
        rebootWhenDrained(node, reboots);
    }

    private static boolean canSpareOne(Job job) {
        return job.spec.system()
                || job.count() == 0
                || (job.count() > 1 && job.spec.maxUnavailable(job.count()) > 0 && job.settled());
    }

    private void rebootWhenDrained(Node node, int reboots) {
        cluster.after(5, 60, () -> {
            if (node.draining()) {
                rebootWhenDrained(node, reboots);
            } else if (reboots == 0) {
                cluster.after(1, 300, () -> commands.makeEligible(node));
            } else {
                commands.setStatus(node, dice.pick(List.of(Node.Status.DOWN, Node.Status.DISCONNECTED)));
                cluster.after(30, 240, () -> {
                    commands.setStatus(node, Node.Status.READY);
                    rebootWhenDrained(node, reboots - 1);
                });
            }
        });
    }

    private boolean anyDrain() {
        return cluster.nodes.stream().anyMatch(Node::draining);
    }
}
