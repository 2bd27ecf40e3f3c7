package dev.muster.simulation;

import java.util.List;

/**
 * One hour of a cluster with four nodes, two services and a system job. A seed always gives the same hour, in either
 * format.
 *
 * @param lines Muster's input
 */
record Simulation(Timings settings, List<JobSpec> jobs, List<String> lines, Truth truth, Story story) {
    static final int SECONDS = 3600;
    static final List<String> NODES = List.of("n1", "n2", "n3", "n4");

    static Simulation healthy(long seed, Feed feed) {
        return play(new Dice(2 * seed), feed, false);
    }

    static Simulation faulty(long seed, Feed feed) {
        return play(new Dice(2 * seed + 1), feed, true);
    }

    private static Simulation play(Dice dice, Feed feed, boolean withFaults) {
        Timings settings = Timings.any(dice);
        Cluster cluster = new Cluster(dice, feed);
        Scheduler scheduler = new Scheduler(cluster);
        Agents agents = new Agents(cluster);
        Commands commands = new Commands(cluster, scheduler);
        HealthyChanges changes = new HealthyChanges(cluster, commands, settings);

        NODES.forEach(name -> cluster.nodes.add(new Node(name)));
        cluster.nodes.forEach(cluster::changed);
        cluster.commit();
        List<JobSpec> jobs =
                List.of(JobSpec.service("web", dice), JobSpec.service("api", dice), JobSpec.system("logs", dice));
        for (JobSpec job : jobs) {
            commands.submit(new Job(job, changes.release(job, 0)));
            cluster.commit();
        }
        changes.plan();
        if (withFaults) {
            new Faults(cluster, commands, scheduler, agents).plan();
        }

        Truth truth = new Truth();
        for (; cluster.now <= SECONDS; cluster.advanceClock()) {
            cluster.runPlannedActions();
            for (Node node : cluster.nodes) {
                if (node.draining()) {
                    scheduler.drain(node);
                    cluster.commit();
                }
            }
            for (Job job : cluster.jobs) {
                scheduler.step(job);
                cluster.commit();
                agents.step(job);
                cluster.commit();
                truth.observe(job, cluster.now);
            }
        }
        cluster.lines.add(Feed.heartbeat(SECONDS));
        return new Simulation(settings, jobs, List.copyOf(cluster.lines), truth, cluster.story);
    }
}
