package dev.muster.rules.node;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.node.NodeTally;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code node-unhealthy} rule: a node is ready, but one of its task drivers is unhealthy, or is gone. Nomad leaves
 * such a node ready and only stops placing work on it. A driver whose daemon dies is no longer detected at all, so the
 * rule remembers the node's drivers for the retention.
 */
public final class NodeUnhealthyRule extends NodeRule {
    public NodeUnhealthyRule() {
        super(Rule.NODE_UNHEALTHY, RuleSettings.waiting(Duration.ofMinutes(5)));
    }

    /** Notes the drivers that a node's new record lacks, or has again. */
    static void followDrivers(@Nullable Node before, Node after, NodeTally tally, long now) {
        List<String> drivers = after.capabilities().get(Requirement.Kind.DRIVER);
        if (before == null || before.deleted()) {
            tally.lostDrivers.clear();
        } else if (drivers != null) {
            before.capabilities()
                    .getOrDefault(Requirement.Kind.DRIVER, List.of())
                    .forEach(driver -> tally.lostDrivers.putIfAbsent(driver, now));
            drivers.forEach(tally.lostDrivers::remove);
        }
    }

    /** The sorted names of a ready node's drivers that are unhealthy or gone. */
    static List<String> brokenDrivers(Node node, NodeTally tally) {
        if (node.status() != NodeStatus.READY || (node.unhealthyDrivers().isEmpty() && tally.lostDrivers.isEmpty())) {
            return List.of();
        }
        return SummaryText.listed(
                Stream.concat(node.unhealthyDrivers().keySet().stream(), tally.lostDrivers.keySet().stream())
                        .distinct()
                        .sorted(TextOrder.CODE_POINTS)
                        .toList());
    }

    @Override
    long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context) {
        long retention = policy.retention().toMillis();
        tally.lostDrivers.values().removeIf(time -> node == null || time + retention <= context.now());
        if (node == null) {
            tally.nodeUnhealthy = ViolationLifecycle.end(tally.nodeUnhealthy, context);
            return RuleContext.NEVER;
        }
        List<String> broken = brokenDrivers(node, tally);
        if (!broken.isEmpty() || tally.nodeUnhealthy != null) {
            Subject subject = Subject.of(node).build();
            tally.nodeUnhealthy = ViolationLifecycle.of(policy, name(), subject)
                    .judge(
                            tally.nodeUnhealthy,
                            Verdict.of(!broken.isEmpty(), () -> finding(subject, node, broken)),
                            context);
        }
        long due = ViolationLifecycle.due(tally.nodeUnhealthy);
        for (long lost : tally.lostDrivers.values()) {
            due = Math.min(due, lost + retention);
        }
        return due;
    }

    private static Finding finding(Subject subject, Node node, List<String> broken) {
        List<String> problems = broken.stream()
                .map(driver -> {
                    String description = node.unhealthyDrivers().get(driver);
                    return "its driver " + SummaryText.cut(driver)
                            + (description == null
                                    ? " is gone"
                                    : " is unhealthy" + SummaryText.aside(description.isEmpty() ? null : description));
                })
                .toList();
        return Finding.of("Node %s is ready, but %s.".formatted(SummaryText.node(subject), SummaryText.list(problems)))
                .build();
    }

    @Override
    void restate(NodeTally tally, RuleContext context) {
        ViolationLifecycle.restate(tally.nodeUnhealthy, context);
    }
}
