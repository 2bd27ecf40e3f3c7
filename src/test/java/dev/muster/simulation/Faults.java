package dev.muster.simulation;

import dev.muster.simulation.Deployment.Status;
import dev.muster.simulation.Release.Flaw;
import dev.muster.simulation.Task.Phase;
import java.util.List;
import java.util.function.Consumer;

/** What goes wrong in an hour, and what people and autoscalers do meanwhile that could renew an excuse. */
final class Faults {
    private final Cluster cluster;
    private final Commands commands;
    private final Scheduler scheduler;
    private final Agents agents;
    private final Checks checks;
    private final Dice dice;

    Faults(Cluster cluster, Commands commands, Scheduler scheduler, Agents agents, Checks checks) {
        this.cluster = cluster;
        this.commands = commands;
        this.scheduler = scheduler;
        this.agents = agents;
        this.checks = checks;
        this.dice = cluster.dice;
    }

    void plan() {
        List<Consumer<Job>> ofAnyJob = List.of(this::badRelease, this::badReleases, this::crashes, this::outage);
        List<Consumer<Job>> ofServices = List.of(this::stuckScaleUp, this::noRoom);
        for (Job job : cluster.jobs) {
            for (int i = dice.between(1, 2); i > 0; i--) {
                Consumer<Job> fault = dice.pick(job.spec.system() || !dice.oneIn(3) ? ofAnyJob : ofServices);
                cluster.after(120, 1800, () -> fault.accept(job));
            }
            if (job.spec.readiness() != JobSpec.Readiness.NONE) {
                cluster.after(120, 2400, () -> checks.fail(job));
            }
            if (job.spec.required()) {
                cluster.after(120, 3000, () -> scaleToZero(job));
            }
        }
        List<Consumer<Node>> ofNodes = List.of(this::loseNode, node -> flap(node, 4), this::forceDrain);
        for (int i = dice.between(0, 2); i > 0; i--) {
            cluster.after(120, 2700, () -> dice.pick(ofNodes).accept(dice.pick(cluster.nodes)));
        }
        if (dice.oneIn(4)) {
            cluster.after(120, 2700, this::drainMany);
        }
    }

    /** Its deployment may be failed or paused, or go on saying that it runs. */
    private void badRelease(Job job) {
        release(job, dice.pick(List.of(Flaw.values())));
        if (dice.oneIn(2)) {
            cluster.after(30, 900, () -> halt(job, dice.pick(List.of(Status.FAILED, Status.PAUSED))));
        }
    }

    /** One attempt at a fix after another, each sooner than an update's excuse ends. */
    private void badReleases(Job job) {
        int second = 0;
        for (int i = dice.between(4, 9); i > 0; i--) {
            cluster.after(second, second, () -> release(job, Flaw.NEVER_STARTS));
            second += dice.between(100, 230);
        }
    }

    /** A release without a flaw is far too slow. */
    private void release(Job job, Flaw flaw) {
        int seconds = flaw == Flaw.NONE ? 1800 : 20;
        commands.release(job, new Release(job.release.number() + 1, flaw, seconds, seconds, seconds));
    }

    private void halt(Job job, Status status) {
        if (!job.deploying()) {
            return;
        }
        for (Task task : job.liveTasks()) {
            if (status == Status.FAILED && task.deployment == job.deployment && task.steps.isEmpty()) {
                task.healthy = false;
                cluster.changed(task);
            }
        }
        scheduler.end(job.deployment, status);
        cluster.tell(job, "has its deployment " + status);
    }

    private void crashes(Job job) {
        for (Task task : running(job)) {
            if (dice.oneIn(2)) {
                cluster.tell(job, "has a crash of " + task.id + " on " + task.node.name);
                if (job.spec.twoProcesses() && dice.oneIn(2)) {
                    agents.loseOneProcess(task);
                } else {
                    agents.crash(task);
                }
            }
        }
    }

    /** Everything fails but the canaries, and nothing starts. */
    private void outage(Job job) {
        hangStarts(job);
        running(job).stream().filter(task -> !task.canary).forEach(agents::fail);
        cluster.tell(job, "has all its tasks fail");
    }

    private void stuckScaleUp(Job job) {
        hangStarts(job);
        autoscale(job, job.count() + dice.between(2, 4), dice.between(10, 16));
    }

    private void noRoom(Job job) {
        job.noRoom = true;
        cluster.tell(job, "finds no room");
        cluster.after(600, 3000, () -> {
            job.noRoom = false;
            cluster.tell(job, "finds room");
        });
        autoscale(job, job.count() + dice.between(0, 3), dice.between(1, 16));
    }

    private void autoscale(Job job, int low, int times) {
        commands.scale(job, low + times % 2);
        if (times > 1) {
            cluster.after(50, 110, () -> autoscale(job, low, times - 1));
        }
    }

    private void scaleToZero(Job job) {
        commands.scale(job, 0);
        cluster.after(10, 600, () -> commands.scale(job, dice.between(1, 3)));
    }

    private void hangStarts(Job job) {
        job.startsHang = true;
        cluster.tell(job, "starts no new task");
        cluster.after(900, 3000, () -> {
            job.startsHang = false;
            cluster.tell(job, "starts new tasks again");
        });
    }

    private void loseNode(Node node) {
        commands.setStatus(node, dice.pick(List.of(Node.Status.DOWN, Node.Status.DISCONNECTED)));
        cluster.after(60, 1800, () -> commands.setStatus(node, Node.Status.READY));
    }

    private void flap(Node node, int times) {
        commands.setStatus(node, Node.Status.DOWN);
        cluster.after(10, 50, () -> {
            commands.setStatus(node, Node.Status.READY);
            if (times > 1) {
                cluster.after(40, 200, () -> flap(node, times - 1));
            }
        });
    }

    private void forceDrain(Node node) {
        commands.drain(node, Node.Drain.FORCED);
        cluster.after(60, 1800, () -> commands.makeEligible(node));
    }

    /** Drains and reboots nodes together, without asking whether that is safe. */
    private void drainMany() {
        for (Node node : cluster.nodes.subList(0, dice.between(2, cluster.nodes.size()))) {
            commands.drain(node, Node.Drain.FORCED);
            cluster.after(1, 200, () -> commands.rebootWhenDrained(node, 1));
        }
    }

    private static List<Task> running(Job job) {
        return job.liveTasks().stream()
                .filter(task -> task.phase == Phase.RUNNING)
                .toList();
    }
}
