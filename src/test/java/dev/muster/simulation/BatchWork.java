package dev.muster.simulation;

import static java.util.Objects.requireNonNull;

import dev.muster.simulation.Task.Phase;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A batch job of one instance, on a node of its own. It crashes some times, too slowly for {@code within}. */
final class BatchWork {
    static final JobSpec SPEC = JobSpec.batch("etl", "worker");

    /** The default of {@code retries}. */
    static final int RETRIES = 9;

    /** How it stands at the end of a second. */
    record Standing(int crashes, boolean succeeded, boolean failed) {}

    private final Cluster cluster;
    private final Node node = new Node(SPEC.nodes().get(0));
    private final Job job = new Job(SPEC, new Release(0, Release.Flaw.NONE, 0, 0, 0));
    private final Slot slot = new Slot(0, null);
    private final NavigableMap<Integer, Standing> standings = new TreeMap<>();
    private final boolean faulty;
    private final int plannedCrashes;
    private int crashes;

    /** Unless it is faulty, it stays below {@link #RETRIES}, is never given up, and succeeds in the end. */
    BatchWork(Cluster cluster, boolean faulty) {
        this.cluster = cluster;
        this.faulty = faulty;
        this.plannedCrashes = cluster.dice.between(RETRIES - 2, faulty ? RETRIES + 3 : RETRIES - 1);
    }

    void submit() {
        job.version++;
        job.slots.add(slot);
        cluster.changed(node);
        cluster.changed(job);
        place();
    }

    Standing at(int second) {
        return requireNonNull(standings.floorEntry(second)).getValue();
    }

    private void place() {
        Task task = new Task("etl-" + crashes, job, slot, node, job.release, cluster.now);
        task.previous = slot.task;
        task.proven = true;
        slot.task = task;
        cluster.changed(task);
        setDead(false, false);
        cluster.after(1, 20, () -> run(task));
    }

    private void run(Task task) {
        cluster.move(task, Phase.RUNNING);
        cluster.after(10, 400, () -> {
            if (crashes < plannedCrashes) {
                crash(task);
            } else {
                cluster.move(task, Phase.SUCCEEDED);
                setDead(true, true);
            }
        });
    }

    /** As in Nomad, the job can be dead between two tries. */
    private void crash(Task task) {
        crashes++;
        cluster.tell(job, "has crash " + crashes);
        if (task.restarts < Agents.RESTARTS) {
            task.restarts++;
            cluster.move(task, Phase.RESTARTING);
            setDead(false, false);
            cluster.after(15, 20, () -> run(task));
            return;
        }
        cluster.move(task, Phase.FAILED);
        setDead(faulty && cluster.dice.oneIn(2), false);
        if (!job.dead || !cluster.dice.oneIn(6)) {
            cluster.after(5, 60, this::place);
        }
    }

    private void setDead(boolean dead, boolean succeeded) {
        standings.put(cluster.now, new Standing(crashes, succeeded, dead && !succeeded));
        if (job.dead != dead) {
            job.dead = dead;
            cluster.changed(job);
            cluster.tell(job, dead ? "is dead" : "revives");
        }
    }
}
