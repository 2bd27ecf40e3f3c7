package dev.muster.rules.node;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.node.NodeTally;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code node-down} rule: a node is down without a planned shutdown, or keeps going down. */
public final class NodeDownRule extends NodeRule {
    /** How much earlier than the node's own report the loss of its tasks may come. */
    private static final long REPORT_LAG_MILLIS = 60_000;

    public NodeDownRule() {
        super(
                Rule.NODE_DOWN,
                RuleSettings.waiting(Duration.ofMinutes(1)).flaps(3).within(Duration.ofMinutes(15)),
                "flaps",
                "within");
    }

    @Override
    long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context) {
        tally.justLost.values().removeIf(time -> time + REPORT_LAG_MILLIS < context.now());
        long due = RuleContext.NEVER;
        if (node == null) {
            tally.nodeDown = ViolationLifecycle.end(tally.nodeDown, context);
            tally.down = false;
            tally.wentDown.clear();
        } else {
            due = judgeKnown(node, tally, policy, context);
        }
        tally.eligibleBefore = node == null ? null : takesWork(node);
        tally.idleBefore = node == null ? null : idle(tally);
        tally.unjudged.clear();
        return due;
    }

    private static boolean takesWork(Node node) {
        return node.eligible() && !node.draining();
    }

    private static boolean idle(NodeTally tally) {
        return NodeJobs.tasks(tally) <= tally.expendable.size();
    }

    private static long judgeKnown(Node node, NodeTally tally, Policy policy, RuleContext context) {
        boolean down = node.status() == NodeStatus.DOWN || node.status() == NodeStatus.DISCONNECTED;
        if (down && !tally.down) {
            noteDown(node, tally, context.now());
        }
        tally.down = down;
        if (!down && tally.nodeDown == null && tally.wentDown.isEmpty()) {
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle =
                ViolationLifecycle.of(policy, Rule.NODE_DOWN, Subject.of(node).build());
        int flaps = lifecycle.settings().flaps();
        long within = lifecycle.settings().within().toMillis();
        tally.wentDown.removeIf(time -> time + within <= context.now());
        tally.wentDown.subList(0, Math.max(0, tally.wentDown.size() - flaps)).clear();
        boolean flapping = tally.wentDown.size() == flaps;

        tally.nodeDown = lifecycle.judge(
                tally.nodeDown,
                Verdict.of((down && !tally.switchedOff) || flapping, () -> finding(node, tally, lifecycle, flapping)),
                context);
        return Math.min(
                ViolationLifecycle.due(tally.nodeDown), flapping ? tally.wentDown.get(0) + within : RuleContext.NEVER);
    }

    private static void noteDown(Node node, NodeTally tally, long now) {
        // A node first seen down has no earlier evaluation to compare with, so use its current jobs.
        List<String> before = NodeJobs.namesWhenJudged(tally);
        List<String> jobs = tally.eligibleBefore == null && before.isEmpty() ? NodeJobs.names(tally) : before;
        boolean idle = tally.idleBefore != null
                ? tally.idleBefore
                : idle(tally) && NodeJobs.names(tally).containsAll(before);
        tally.switchedOff =
                idle && tally.justLost.isEmpty() && !requireNonNullElse(tally.eligibleBefore, takesWork(node));
        if (tally.nodeDown == null) {
            tally.jobsLost = Stream.concat(jobs.stream(), tally.justLost.keySet().stream())
                    .distinct()
                    .sorted(TextOrder.CODE_POINTS)
                    .toList();
        }
        if (!tally.switchedOff) {
            tally.wentDown.add(now);
        }
    }

    private static Finding finding(Node node, NodeTally tally, ViolationLifecycle lifecycle, boolean flapping) {
        List<String> jobs = tally.jobsLost;
        String state = flapping
                ? "has gone down %d times within %s"
                        .formatted(
                                tally.wentDown.size(),
                                SummaryText.duration(
                                        lifecycle.settings().within().toMillis()))
                : "is " + node.status();
        return Finding.of("Node %s%s %s; it was running %s."
                        .formatted(
                                SummaryText.node(lifecycle.subject()),
                                node.datacenter() == null ? "" : " in " + node.datacenter(),
                                state,
                                jobs.isEmpty()
                                        ? "no jobs"
                                        : SummaryText.count(jobs.size(), "job") + ": " + SummaryText.list(jobs)))
                .jobs(jobs)
                .build();
    }

    @Override
    void restate(NodeTally tally, RuleContext context) {
        ViolationLifecycle.restate(tally.nodeDown, context);
    }
}
