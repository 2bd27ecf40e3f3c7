package dev.muster.simulation;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * Patches nodes all hour long, and drains whatever the drain check allows. A round can begin amid a release or after a
 * failure, but nothing else goes wrong or is begun until it is over.
 */
final class Operator {
    interface DrainCheck {
        /** Whether the nodes can be drained, by what Muster makes of the input so far. */
        boolean safe(List<Line> input, int second, List<String> nodes, boolean paced);
    }

    private final Cluster cluster;
    private final Commands commands;
    private final Agents agents;
    private final DrainCheck check;
    private final Dice dice;

    Operator(Cluster cluster, Commands commands, Agents agents, DrainCheck check) {
        this.cluster = cluster;
        this.commands = commands;
        this.agents = agents;
        this.check = check;
        this.dice = cluster.dice;
    }

    void plan() {
        cluster.after(120, 600, () -> {
            cluster.changeFreeze = true;
            cluster.jobs.stream().filter(job -> dice.oneIn(4)).forEach(this::spendBudget);
            cluster.after(1, 30, () -> ask(dice.between(1, 4)));
        });
    }

    private void spendBudget(Job job) {
        if (job.settled() && job.count() > 0 && job.spec.tolerates(1, job.count() - 1, job.count())) {
            Slot slot = dice.pick(job.slots);
            agents.fail(requireNonNull(slot.task));
            slot.retryAt = cluster.now + dice.between(5, 200);
            cluster.tell(job, "has a task fail, within its budget");
        }
    }

    private void ask(int times) {
        // Muster judges a second once it is over, and an answer must not be older than a change.
        if (cluster.writtenThisSecond()) {
            cluster.after(1, 1, () -> ask(times));
            return;
        }
        int rarity = dice.between(1, 3);
        List<Node> wave = cluster.nodes.stream()
                .filter(node -> node.takesWork() && dice.oneIn(rarity))
                .toList();
        if (!wave.isEmpty()) {
            drainIfSafe(wave, dice.pick(List.of(Node.Drain.PACED, Node.Drain.FORCED)));
        }
        cluster.after(1, 90, times > 1 ? () -> ask(times - 1) : this::endRound);
    }

    /** A drain that has spared system jobs and is over looks like a cordon, so such a node is named again. */
    private void drainIfSafe(List<Node> wave, Node.Drain drain) {
        List<String> names = cluster.nodes.stream()
                .filter(node -> wave.contains(node) || (node.ready() && !node.eligible && node.drainSparesSystemJobs))
                .map(node -> node.name)
                .toList();
        if (check.safe(cluster.lines, cluster.now - 1, names, drain == Node.Drain.PACED)) {
            for (Node node : wave) {
                commands.drain(node, drain);
                commands.rebootWhenDrained(node, dice.between(0, 1));
            }
        }
    }

    private void endRound() {
        if (cluster.nodes.stream().allMatch(Node::takesWork)
                && cluster.jobs.stream().noneMatch(Job::hurt)) {
            cluster.changeFreeze = false;
            plan();
        } else {
            cluster.after(10, 30, this::endRound);
        }
    }
}
