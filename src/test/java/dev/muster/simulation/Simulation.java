package dev.muster.simulation;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One hour of a cluster with four nodes, two services, a system job and some batch work. A seed always gives the same
 * hour.
 *
 * @param jobs the services and the system job
 */
record Simulation(
        String name,
        Timings settings,
        List<JobSpec> jobs,
        List<Line> input,
        Truth truth,
        BatchWork batch,
        Story story) {
    static final int SECONDS = 3600;
    static final List<String> NODES = List.of("n1", "n2", "n3", "n4");

    /** {@code muster.seeds} says how many, and {@code muster.seed} picks some, separated by commas. */
    static LongStream seeds(long byDefault) {
        String only = System.getProperty("muster.seed");
        return only == null
                ? LongStream.range(0, Long.getLong("muster.seeds", byDefault))
                : Arrays.stream(only.split(",")).mapToLong(Long::parseLong);
    }

    static Simulation healthy(long seed) {
        Dice dice = new Dice(2 * seed);
        World world = new World(dice, Feed.of(seed), Timings.any(dice), false);
        world.changes.planMaintenance();
        return world.play("healthy-" + seed);
    }

    static Simulation faulty(long seed) {
        Dice dice = new Dice(2 * seed + 1);
        World world = new World(dice, Feed.of(seed), Timings.any(dice), true);
        world.changes.planMaintenance();
        new Faults(world.cluster, world.commands, world.scheduler, world.agents, world.checks).plan();
        return world.play("faulty-" + seed);
    }

    static Simulation drained(long seed, Timings settings, Operator.DrainCheck check) {
        World world = new World(new Dice(~seed), Feed.of(seed), settings, false);
        new Operator(world.cluster, world.commands, world.agents, check).plan();
        return world.play("drained-" + seed);
    }

    List<String> lines() {
        return input.stream().map(Line::text).toList();
    }

    /** A cluster whose jobs are submitted, and whose healthy changes are planned. */
    private static final class World {
        final Timings settings;
        final Cluster cluster;
        final Scheduler scheduler;
        final Agents agents;
        final Checks checks;
        final Commands commands;
        final HealthyChanges changes;
        final BatchWork batch;

        World(Dice dice, Feed feed, Timings settings, boolean faultyBatch) {
            this.settings = settings;
            cluster = new Cluster(dice, feed);
            scheduler = new Scheduler(cluster);
            agents = new Agents(cluster);
            checks = new Checks(cluster);
            commands = new Commands(cluster, scheduler, checks);
            changes = new HealthyChanges(cluster, commands, settings);
            batch = new BatchWork(cluster, faultyBatch);

            NODES.forEach(name -> cluster.nodes.add(new Node(name)));
            cluster.nodes.forEach(cluster::changed);
            cluster.commit();
            for (JobSpec job : List.of(
                    JobSpec.service("web", dice, feed.reportsChecks()),
                    JobSpec.service("api", dice, feed.reportsChecks()),
                    JobSpec.system("logs", dice))) {
                commands.submit(new Job(job, changes.release(job, 0)));
                cluster.commit();
            }
            batch.submit();
            cluster.commit();
            changes.planChanges();
        }

        Simulation play(String name) {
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
                    step(job);
                    truth.observe(job, cluster.now);
                }
            }
            cluster.lines.add(new Line(SECONDS, Feed.heartbeat(Feed.time(SECONDS))));
            List<JobSpec> jobs = cluster.jobs.stream().map(job -> job.spec).toList();
            return new Simulation(name, settings, jobs, List.copyOf(cluster.lines), truth, batch, cluster.story);
        }

        private void step(Job job) {
            checks.step(job);
            scheduler.step(job);
            checks.step(job);
            cluster.commit();
            agents.step(job);
            checks.step(job);
            cluster.commit();
        }
    }
}
