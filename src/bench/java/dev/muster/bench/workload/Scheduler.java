package dev.muster.bench.workload;

import dev.muster.bench.workload.Task.State;
import dev.muster.bench.workload.Task.Stop;
import dev.muster.bench.workload.Write.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Does what Nomad and its clients would do about jobs, failures and drains, and takes about as long. */
final class Scheduler {
    private static final int RESCHEDULE_MILLIS = 30_000;
    private static final int ROLLOUT_STEP_MILLIS = 20_000;

    private final Simulation sim;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Job> systemJobs = new ArrayList<>();

    Scheduler(Simulation sim, int nodeCount) {
        this.sim = sim;
        for (int number = 0; number < nodeCount; number++) {
            nodes.add(new Node(number, sim.uuid()));
            sim.write(Origin.REQUEST, nodes.get(number));
        }
    }

    /** A node that is up and eligible. */
    Node anyNode() {
        Node node = sim.oneOf(nodes);
        return node.takesWork() ? node : anyNode();
    }

    /** Reports a job and its tasks as already running, as a sender does when it starts. */
    void adopt(Job job) {
        sim.write(Origin.REQUEST, job);
        List<Task> tasks = new ArrayList<>();
        if (job.type == Job.Type.SYSTEM) {
            systemJobs.add(job);
            nodes.stream().filter(job::belongsOn).forEach(node -> tasks.add(create(job, node.number)));
        } else {
            IntStream.range(0, job.count).forEach(slot -> tasks.add(create(job, slot)));
        }
        for (Task task : tasks) {
            task.state = State.RUNNING;
            task.started = sim.now();
            task.healthy = true;
        }
        sim.write(Origin.PLAN, tasks);
    }

    /** Registers a new job and places all of its instances. */
    void submit(Job job) {
        job.status = Job.Status.PENDING;
        sim.write(Origin.REQUEST, job);
        sim.after(sim.between(3, 200), () -> {
            job.status = Job.Status.RUNNING;
            List<Thing> plan = new ArrayList<>(List.of(job));
            IntStream.range(0, job.count).forEach(slot -> plan.add(place(job, slot)));
            sim.write(Origin.PLAN, plan);
        });
    }

    /** Makes a slot's next task, on any node unless the job is a system job. The caller writes it. */
    Task create(Job job, int slot) {
        Task task =
                new Task(sim.uuid(), job, slot, job.type == Job.Type.SYSTEM ? nodes.get(slot) : anyNode(), sim.now());
        Task previous = job.slots.put(slot, task);
        task.previous = previous == null ? null : previous.id;
        task.node.activeTasks.add(task);
        return task;
    }

    private Task place(Job job, int slot) {
        Task task = create(job, slot);
        whileIn(State.STARTING, task, sim.between(300, 4_000), () -> {
            task.started = sim.now();
            report(task, State.RUNNING);
            if (job.type == Job.Type.BATCH) {
                whileIn(State.RUNNING, task, 1_000 + sim.exponential(60_000), () -> finish(task));
            } else {
                whileIn(State.RUNNING, task, sim.between(10_000, 12_000), () -> {
                    task.healthy = true;
                    report(task, State.RUNNING);
                });
            }
        });
        return task;
    }

    /** One batch task in 25 fails, and half of those are tried again. */
    private void finish(Task task) {
        boolean failed = sim.chance(0.04);
        if (failed && sim.chance(0.5)) {
            fail(task);
            return;
        }
        end(task, failed ? State.FAILED : State.SUCCEEDED);
        Job job = task.job;
        job.slots.remove(task.slot);
        if (job.slots.isEmpty()) {
            job.status = Job.Status.DEAD;
        }
        sim.write(Origin.CLIENT, job.slots.isEmpty() ? List.of(task, job) : List.of(task));
    }

    void fail(Task task) {
        end(task, State.FAILED);
        sim.write(Origin.CLIENT, task);
        sim.after(RESCHEDULE_MILLIS, () -> sim.write(Origin.PLAN, replacement(task)));
    }

    /** Crashes a task and restarts it in place, so many times, and then gives up on it. */
    void crash(Task task, int restarts) {
        if (restarts == 0) {
            fail(task);
            return;
        }
        task.restarts++;
        report(task, State.STARTING);
        whileIn(State.STARTING, task, sim.between(15_000, 19_000), () -> {
            report(task, State.RUNNING);
            whileIn(State.RUNNING, task, sim.between(1_000, 20_000), () -> crash(task, restarts - 1));
        });
    }

    /** Replaces a tenth of the tasks at a time with a new version. */
    void roll(Job job) {
        if (job.updating) {
            return;
        }
        revise(job);
        job.updating = true;
        job.deployment = sim.uuid();
        sim.write(Origin.REQUEST, job);
        Deque<Integer> slots = new ArrayDeque<>(job.slots.keySet());
        int atOnce = Math.max(1, Math.min(100, slots.size() / 10));
        sim.after(sim.between(3, 200), () -> rollOn(job, slots, atOnce));
    }

    private void rollOn(Job job, Deque<Integer> slots, int atOnce) {
        if (slots.isEmpty()) {
            job.updating = false;
            sim.write(Origin.PLAN, job);
            return;
        }
        List<Task> plan = new ArrayList<>();
        for (int i = 0; i < atOnce && !slots.isEmpty(); i++) {
            Task old = job.slots.get(slots.remove());
            if (old.meantToRun()) {
                plan.add(stop(old, Stop.UPDATE));
                plan.addAll(replacement(old));
            }
        }
        sim.write(Origin.PLAN, plan);
        sim.after(ROLLOUT_STEP_MILLIS + sim.between(0, 1_000), () -> rollOn(job, slots, atOnce));
    }

    void scale(Job job, int count) {
        if (job.updating || count == job.count) {
            return;
        }
        int before = job.count;
        revise(job);
        job.count = count;
        sim.write(Origin.REQUEST, job);
        List<Task> plan = new ArrayList<>();
        IntStream.range(before, count).forEach(slot -> plan.add(place(job, slot)));
        IntStream.range(count, before)
                .mapToObj(job.slots::remove)
                .filter(Task::meantToRun)
                .forEach(task -> plan.add(stop(task, Stop.REQUEST)));
        sim.write(Origin.PLAN, plan);
    }

    private void revise(Job job) {
        job.specVersion++;
        job.submitted = sim.now();
    }

    /** A node dies with its tasks, and is back some minutes later. */
    void lose(Node node) {
        node.down = true;
        sim.write(Origin.REQUEST, node);
        for (Task task : List.copyOf(node.activeTasks)) {
            task.stop = Stop.NODE_FAILURE;
            end(task, State.LOST);
            replaceNow(task);
        }
        sim.after(sim.between(120_000, 900_000), () -> restore(node));
    }

    /** A node's tasks move away, its system jobs stop last, and it is back after its maintenance. */
    void drain(Node node) {
        node.eligible = false;
        node.draining = true;
        sim.write(Origin.REQUEST, node);
        for (Task task : node.activeTasks) {
            sim.after(task.job.type == Job.Type.SYSTEM ? 60_000 : sim.between(100, 50_000), () -> {
                if (task.meantToRun()) {
                    replaceNow(stop(task, Stop.MAINTENANCE));
                }
            });
        }
        sim.after(70_000, () -> {
            node.draining = false;
            sim.write(Origin.REQUEST, node);
        });
        sim.after(sim.between(300_000, 900_000), () -> restore(node));
    }

    private void restore(Node node) {
        node.down = false;
        node.eligible = true;
        sim.write(Origin.REQUEST, node);
        for (Job job : systemJobs) {
            if (job.belongsOn(node)) {
                sim.write(Origin.PLAN, place(job, node.number));
            }
        }
    }

    private void replaceNow(Task old) {
        List<Task> plan = new ArrayList<>(List.of(old));
        plan.addAll(replacement(old));
        sim.write(Origin.PLAN, plan);
    }

    /** Nothing if the slot has been refilled or given up, or if a system job's node is away. */
    private List<Task> replacement(Task old) {
        boolean wanted = old.equals(old.job.slots.get(old.slot))
                && (old.job.type != Job.Type.SYSTEM || old.job.belongsOn(old.node));
        return wanted ? List.of(place(old.job, old.slot)) : List.of();
    }

    private Task stop(Task task, Stop why) {
        task.stop = why;
        task.state = State.STOPPING;
        whileIn(State.STOPPING, task, sim.between(100, 5_000), () -> {
            end(task, State.KILLED);
            sim.write(Origin.CLIENT, task);
        });
        return task;
    }

    private void end(Task task, State state) {
        task.state = state;
        task.ended = sim.now();
        task.node.activeTasks.remove(task);
    }

    private void report(Task task, State state) {
        task.state = state;
        sim.write(Origin.CLIENT, task);
    }

    /** Acts after a delay, unless something else has happened to the task by then. */
    private void whileIn(State state, Task task, long millis, Runnable action) {
        sim.after(millis, () -> {
            if (task.state == state) {
                action.run();
            }
        });
    }
}
