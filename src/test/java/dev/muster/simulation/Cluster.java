package dev.muster.simulation;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The simulated world: its clock, nodes and jobs, and the input lines and story that its changes have made. */
final class Cluster {
    /** Later than any history ends. */
    static final int NEVER = 1_000_000;

    final Dice dice;
    final List<Node> nodes = new ArrayList<>();
    final List<Job> jobs = new ArrayList<>();
    final List<Line> lines = new ArrayList<>();
    final Story story = new Story();
    int now;
    /** Whether people hold their releases and changes of count back. */
    boolean changeFreeze;

    private final Feed feed;
    private final Map<Integer, List<Runnable>> planned = new TreeMap<>();
    private final Set<Node> changedNodes = new LinkedHashSet<>();
    private final Set<Job> changedJobs = new LinkedHashSet<>();
    private final Set<Deployment> changedDeployments = new LinkedHashSet<>();
    private final Set<Task> changedTasks = new LinkedHashSet<>();
    private int writtenAt;

    Cluster(Dice dice, Feed feed) {
        this.dice = dice;
        this.feed = feed;
    }

    /** Plans an action for between {@code low} and {@code high} seconds from now, and at least one. */
    void after(int low, int high, Runnable action) {
        planned.computeIfAbsent(now + Math.max(1, dice.between(low, high)), second -> new ArrayList<>())
                .add(action);
    }

    void runPlannedActions() {
        for (Runnable action : planned.getOrDefault(now, List.of())) {
            action.run();
            commit();
        }
    }

    /** Moves to the next second in which something can happen. Most are idle, and would only cost time. */
    void advanceClock() {
        IntStream.Builder due = IntStream.builder().add(writtenAt + 1);
        planned.keySet().forEach(due::add);
        for (Job job : jobs) {
            due.add(job.evaluatedAt);
            job.slots.forEach(slot -> due.add(slot.retryAt));
            job.tasks.forEach(task -> due.add(task.dueAt));
        }
        now = due.build().filter(second -> second > now).min().orElse(NEVER);
    }

    void tell(Job job, String event) {
        story.add(now, job.spec.name(), event);
    }

    void tell(Node node, String event) {
        story.add(now, node.name, event);
    }

    void changed(Node node) {
        changedNodes.add(node);
    }

    void changed(Job job) {
        changedJobs.add(job);
    }

    void changed(Deployment deployment) {
        changedDeployments.add(deployment);
    }

    void changed(Task task) {
        changedTasks.add(task);
    }

    void move(Task task, Task.Phase phase) {
        task.phase = phase;
        task.steps.add(new Task.Step(now, phase));
        if (task.ended()) {
            task.job.tasks.remove(task);
        }
        changed(task);
    }

    /** Makes the changes since the last commit one write. */
    void commit() {
        List<Set<?>> changes = List.of(changedNodes, changedJobs, changedDeployments, changedTasks);
        if (!changes.stream().allMatch(Set::isEmpty)) {
            feed.lines(new Feed.Write(now, changedNodes, changedJobs, changedDeployments, changedTasks))
                    .forEach(text -> lines.add(new Line(now, text)));
            jobs.forEach(job -> job.timeStarts(now));
            for (Task changed : changedTasks) {
                changed.node.busy =
                        tasksOn(changed.node).stream().anyMatch(task -> !task.job.spec.system() && task.stop == null);
            }
            changes.forEach(Set::clear);
            writtenAt = now;
        }
    }

    boolean writtenThisSecond() {
        return writtenAt == now;
    }

    List<Task> tasksOn(Node node) {
        return jobs.stream()
                .flatMap(job -> job.tasks.stream())
                .filter(task -> task.node == node)
                .toList();
    }
}
