package dev.muster.bench.workload;

import dev.muster.bench.workload.Task.State;
import dev.muster.bench.workload.Write.Origin;

/** The benchmark's workloads. */
public final class Stories {
    /** The pace of Nomad's published run: 2,000,000 tasks in 22 minutes. */
    private static final int PLACEMENTS_PER_SECOND = 1_515;

    private Stories() {}

    /** Services, system jobs, batch work, failures and drains, without end. */
    public static Story fleet(int nodes) {
        return fleet(nodes, 1);
    }

    /** The same cluster, in which every kind of event is so many times rarer. */
    public static Story fleet(int nodes, int slowdown) {
        return sim -> new Fleet(sim, nodes, slowdown).begin();
    }

    /** So many services, all running, and then nothing more. */
    public static Story steady(int nodes, int services, int mostInstances) {
        return sim -> {
            Scheduler scheduler = new Scheduler(sim, nodes);
            for (int i = 0; i < services; i++) {
                Job job = new Job("default", "service-" + i, Job.Type.SERVICE, sim.size(4, 1.35, mostInstances));
                sim.after(i, () -> scheduler.adopt(job));
            }
        };
    }

    /** One system job that is updated again and again, without end. */
    public static Story systemJob(int nodes) {
        return sim -> {
            Scheduler scheduler = new Scheduler(sim, nodes);
            Job job = new Job("platform", "log-shipper", Job.Type.SYSTEM, 1);
            scheduler.adopt(job);
            sim.aboutEvery(10_000, () -> scheduler.roll(job));
        };
    }

    /**
     * Services of one size, submitted one after another. A task has three updates: it is placed, it runs, and then it
     * turns healthy or, one time in a hundred, fails.
     */
    public static Story placement(int nodes, int jobs, int tasksPerJob) {
        return placement(nodes, jobs, tasksPerJob, 0.01);
    }

    /** The same with another share of tasks that fail. */
    public static Story placement(int nodes, int jobs, int tasksPerJob, double failing) {
        return sim -> {
            Scheduler scheduler = new Scheduler(sim, nodes);
            for (int i = 0; i < jobs; i++) {
                Job job = new Job("default", "service-" + i, Job.Type.SERVICE, tasksPerJob);
                sim.after(millisToPlace((long) i * tasksPerJob), () -> {
                    sim.write(Origin.REQUEST, job);
                    for (int slot = 0; slot < tasksPerJob; slot++) {
                        int instance = slot;
                        sim.after(millisToPlace(slot), () -> live(sim, scheduler.create(job, instance), failing));
                    }
                });
            }
        };
    }

    private static long millisToPlace(long tasks) {
        return tasks * 1000 / PLACEMENTS_PER_SECOND;
    }

    private static void live(Simulation sim, Task task, double failing) {
        sim.write(Origin.PLAN, task);
        sim.after(sim.between(300, 4_000), () -> {
            task.state = State.RUNNING;
            task.started = sim.now();
            sim.write(Origin.CLIENT, task);
        });
        sim.after(sim.between(10_000, 14_000), () -> {
            if (sim.chance(failing)) {
                task.state = State.FAILED;
                task.ended = sim.now();
            } else {
                task.healthy = true;
            }
            sim.write(Origin.CLIENT, task);
            // Nothing more happens to it, and millions of tasks need not stay in memory.
            task.node.activeTasks.remove(task);
            task.job.slots.remove(task.slot);
        });
    }
}
