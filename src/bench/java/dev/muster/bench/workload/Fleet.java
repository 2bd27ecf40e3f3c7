package dev.muster.bench.workload;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A busy cluster's working day, without end.
 *
 * <p>The numbers here are for 2,000 nodes, and grow and shrink with the cluster.
 */
final class Fleet {
    private static final int NODES = 2_000;
    private static final int SERVICES = 3_000;
    private static final int DISPATCHERS = 40;
    private static final int PERIODIC_JOBS = 200;
    private static final long MINUTE = 60_000;
    private static final List<String> NAMESPACES = List.of(
            "default", "payments", "search", "storefront", "logistics", "data-platform", "ml", "internal-tools");
    private static final List<String> SUBJECTS =
            List.of("account", "basket", "catalog", "checkout", "fraud", "inventory", "invoice", "pricing", "session");
    private static final List<String> ROLES = List.of("api", "web", "worker", "cache", "gateway", "indexer");

    private final Simulation sim;
    private final Scheduler scheduler;
    private final double scale;
    private final int slowdown;
    private final List<Job> services = new ArrayList<>();
    private final List<Job> systemJobs = new ArrayList<>();
    private final List<Job> dispatchers = new ArrayList<>();
    private final Map<Job, Integer> usualCounts = new HashMap<>();

    Fleet(Simulation sim, int nodes, int slowdown) {
        this.sim = sim;
        this.scheduler = new Scheduler(sim, nodes);
        this.slowdown = slowdown;
        this.scale = (double) nodes / NODES;
    }

    void begin() {
        for (String name : List.of("log-shipper", "node-exporter", "service-mesh", "ingress", "edge-cache")) {
            Job job = new Job("platform", name, Job.Type.SYSTEM, 1);
            job.edgeOnly = name.equals("ingress") || name.equals("edge-cache");
            systemJobs.add(job);
            scheduler.adopt(job);
        }
        for (int i = 0; i < SERVICES * scale; i++) {
            Job job = job(sim.oneOf(ROLES) + "-" + i, Job.Type.SERVICE, sim.size(4, 1.35, 1_000));
            services.add(job);
            usualCounts.put(job, job.count);
            sim.after(i, () -> scheduler.adopt(job));
        }
        for (int i = 0; i < DISPATCHERS * scale; i++) {
            dispatchers.add(parent("export-" + i, Job.Launch.DISPATCH));
        }
        for (int i = 0; i < PERIODIC_JOBS * scale; i++) {
            launchEvery(
                    sim.oneOf(List.of(1, 5, 5, 15, 15, 60)) * MINUTE * slowdown,
                    parent("report-" + i, Job.Launch.PERIODIC));
        }
        sim.after(services.size(), this::work);
    }

    private void work() {
        aboutEvery(2_000, () -> scheduler.roll(sim.oneOf(services)));
        aboutEvery(10_000, this::scaleService);
        aboutEvery(2_000, this::dispatchBurst);
        aboutEvery(2_000, () -> withRunningTask(scheduler::fail));
        aboutEvery(30_000, () -> withRunningTask(task -> scheduler.crash(task, sim.between(2, 8))));
        aboutEvery(5 * MINUTE, () -> scheduler.lose(scheduler.anyNode()));
        aboutEvery(2 * MINUTE, () -> scheduler.drain(scheduler.anyNode()));
        rollSystemJob(0);
    }

    private void aboutEvery(long millis, Runnable action) {
        sim.aboutEvery(millis * slowdown / scale, action);
    }

    /** Every half hour, one system job after another. */
    private void rollSystemJob(int turn) {
        sim.after((turn == 0 ? 5 : 30) * MINUTE * slowdown, () -> {
            scheduler.roll(systemJobs.get(turn % systemJobs.size()));
            rollSystemJob(turn + 1);
        });
    }

    private void scaleService() {
        Job job = sim.oneOf(services);
        scheduler.scale(job, Math.max(1, usualCounts.get(job) * sim.between(70, 130) / 100));
    }

    private void dispatchBurst() {
        Job parent = sim.oneOf(dispatchers);
        for (int left = sim.size(3, 1, 200); left > 0; left--) {
            sim.after(
                    sim.between(0, 2_000),
                    () -> launch(
                            parent,
                            "/dispatch-" + sim.now() / 1000 + "-" + sim.uuid().substring(0, 8)));
        }
    }

    /** On the minute, as cron has it, so that many start together. */
    private void launchEvery(long periodMillis, Job parent) {
        sim.after(periodMillis - sim.now() % periodMillis + sim.between(0, 500), () -> {
            launch(parent, "/periodic-" + sim.now() / 1000);
            launchEvery(periodMillis, parent);
        });
    }

    private void launch(Job parent, String suffix) {
        Job child = new Job(parent.namespace, parent.id + suffix, Job.Type.BATCH, parent.count);
        child.parent = parent;
        scheduler.submit(child);
    }

    private void withRunningTask(Consumer<Task> action) {
        List<Task> running = scheduler.anyNode().activeTasks.stream()
                .filter(task -> task.state == Task.State.RUNNING && task.job.type != Job.Type.BATCH)
                .toList();
        if (!running.isEmpty()) {
            action.accept(sim.oneOf(running));
        }
    }

    private Job parent(String name, Job.Launch launch) {
        Job job = job(name, Job.Type.BATCH, sim.size(1.5, 1, 50));
        job.launch = launch;
        sim.write(Write.Origin.REQUEST, job);
        return job;
    }

    private Job job(String name, Job.Type type, int count) {
        return new Job(sim.oneOf(NAMESPACES), sim.oneOf(SUBJECTS) + "-" + name, type, count);
    }
}
