package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.node.NodeTally;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code node-down} rule: a node is down without a planned shutdown, is not back {@code shutdownGrace} after one, or
 * keeps going down.
 */
public final class NodeDownRule extends NodeRule {
    public NodeDownRule() {
        super(
                Rule.NODE_DOWN,
                RuleSettings.waiting(Duration.ofMinutes(1))
                        .flaps(3)
                        .within(Duration.ofMinutes(15))
                        .shutdownGrace(Duration.ofHours(1)),
                "flaps",
                "within",
                "shutdownGrace");
    }

    @Override
    long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context) {
        if (node == null) {
            tally.nodeDown = ViolationLifecycle.end(tally.nodeDown, context);
            tally.wentDown.clear();
            return RuleContext.NEVER;
        }
        if (!tally.down && tally.nodeDown == null && tally.wentDown.isEmpty()) {
            return RuleContext.NEVER;
        }

        ViolationLifecycle lifecycle =
                ViolationLifecycle.of(policy, Rule.NODE_DOWN, Subject.of(node).build());
        int flaps = lifecycle.settings().flaps();
        long within = lifecycle.settings().within().toMillis();
        tally.wentDown.removeIf(time -> time + within <= context.now());
        tally.wentDown.subList(0, Math.max(0, tally.wentDown.size() - flaps)).clear();
        boolean flapping = tally.wentDown.size() == flaps;
        long excusedUntil = NodeLoss.excusedUntil(node, tally, policy);
        // A node that hangs while it starts is not back, so its episode does not clear.
        Episode begun = ViolationLifecycle.begun(tally.nodeDown);
        long hangsAt = node.status() == NodeStatus.INITIALIZING && begun != null
                ? tally.upSince + lifecycle.settings().clearAfter().toMillis()
                : RuleContext.NEVER;
        boolean hangs = hangsAt <= context.now();
        // An episode that was clearing before the node came up ends before that.
        boolean starting = hangsAt != RuleContext.NEVER
                && tally.upSince <= requireNonNullElse(requireNonNull(begun).falseSince(), context.now());
        long excuseEnds = starting ? hangsAt : excusedUntil;
        boolean missed = (tally.down && excusedUntil <= context.now()) || hangs;
        long flappingEnds = flapping ? tally.wentDown.get(0) + within : RuleContext.NEVER;
        Verdict verdict = Verdict.of(missed || flapping, () -> finding(node, tally, lifecycle, flapping))
                .excusedBy(excuseEnds > context.now() ? new Excuse(Excuse.Kind.GRACE, excuseEnds) : null)
                .lapsingAt(missed ? RuleContext.NEVER : flappingEnds);
        tally.nodeDown = lifecycle.judge(tally.nodeDown, verdict, context);
        long due = Math.min(ViolationLifecycle.due(tally.nodeDown), flappingEnds);
        return ViolationLifecycle.sooner(due, excusedUntil, context);
    }

    private static Finding finding(Node node, NodeTally tally, ViolationLifecycle lifecycle, boolean flapping) {
        List<String> jobs = tally.jobsLost;
        boolean overdue = tally.down && tally.switchedOff && !flapping;
        String state = "is " + node.status();
        if (flapping) {
            state = "has gone down %d times within %s"
                    .formatted(
                            tally.wentDown.size(),
                            SummaryText.duration(lifecycle.settings().within().toMillis()));
        } else if (overdue) {
            state = "has not come back from its planned shutdown at " + SummaryText.time(tally.downSince);
        }
        return Finding.of("Node %s%s %s; it was running %s."
                        .formatted(
                                SummaryText.node(lifecycle.subject()),
                                node.datacenter() == null ? "" : " in " + node.datacenter(),
                                state,
                                jobs.isEmpty()
                                        ? "no jobs"
                                        : SummaryText.count(jobs.size(), "job") + ": " + SummaryText.list(jobs)))
                .jobs(jobs)
                .downSince(overdue ? tally.downSince : null)
                .build();
    }

    @Override
    void restate(NodeTally tally, RuleContext context) {
        ViolationLifecycle.restate(tally.nodeDown, context);
    }
}
