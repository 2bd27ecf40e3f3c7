package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.DeviceGroup;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.Node;
import dev.muster.state.NodeStatus;
import dev.muster.state.NodeTally;
import dev.muster.state.NodeTask;
import dev.muster.state.Rule;
import dev.muster.state.Subject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code node-down} and {@code device-unhealthy} rules. */
final class NodeRules {
    private final Policy policy;
    private final NodeTally tally;
    private final RuleContext context;

    NodeRules(Policy policy, NodeTally tally, RuleContext context) {
        this.policy = policy;
        this.tally = tally;
        this.context = context;
    }

    /** The task that holds a device. If several do, the choice does not depend on which arrived first. */
    static @Nullable NodeTask holder(NodeTally tally, String device) {
        return tally.holders.stream()
                .filter(nodeTask -> nodeTask.devices().contains(device))
                .max(Comparator.comparing(NodeTask::task)
                        .thenComparing(nodeTask -> nodeTask.job().key()))
                .orElse(null);
    }

    /** Judges the node, which is null if it has no record, and gives the next time at which a verdict could change. */
    long judge(@Nullable Node node) {
        long due = RuleContext.NEVER;
        if (node == null) {
            tally.nodeDown = ViolationLifecycle.end(tally.nodeDown, context);
            tally.down = false;
            tally.wentDown.clear();
        } else {
            due = judgeNodeDown(node);
        }
        tally.eligibleBefore = node == null ? null : takesWork(node);
        tally.idleBefore = node == null ? null : idle();
        tally.unjudged.clear();
        judgeDevices(node);
        return tally.unhealthy.values().stream().mapToLong(Episode::due).reduce(due, Math::min);
    }

    private static boolean takesWork(Node node) {
        return node.eligible() && !node.draining();
    }

    private boolean idle() {
        return NodeJobs.tasks(tally) <= tally.expendable.size();
    }

    private long judgeNodeDown(Node node) {
        boolean down = node.status() == NodeStatus.DOWN || node.status() == NodeStatus.DISCONNECTED;
        if (down && !tally.down) {
            noteDown(node);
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
                (down && !tally.switchedOff) || flapping,
                () -> finding(node, lifecycle, flapping),
                context);
        return Math.min(
                ViolationLifecycle.due(tally.nodeDown), flapping ? tally.wentDown.get(0) + within : RuleContext.NEVER);
    }

    private void noteDown(Node node) {
        // A node that is first seen down has no "just before", so its present stands in.
        List<String> before = NodeJobs.namesWhenJudged(tally);
        List<String> jobs = tally.eligibleBefore == null && before.isEmpty() ? NodeJobs.names(tally) : before;
        boolean idle = tally.idleBefore != null
                ? tally.idleBefore
                : idle() && NodeJobs.names(tally).containsAll(before);
        tally.switchedOff = idle && !requireNonNullElse(tally.eligibleBefore, takesWork(node));
        if (tally.nodeDown == null) {
            tally.jobsLost = jobs;
        }
        if (!tally.switchedOff) {
            tally.wentDown.add(context.now());
        }
    }

    private Finding finding(Node node, ViolationLifecycle lifecycle, boolean flapping) {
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

    private void judgeDevices(@Nullable Node node) {
        Map<String, Episode> before = tally.unhealthy;
        if (before.isEmpty() && (node == null || node.devices().isEmpty())) {
            return;
        }
        tally.unhealthy = new HashMap<>();
        if (node != null) {
            Map<String, Boolean> unhealthy = new LinkedHashMap<>();
            for (DeviceGroup group : node.devices()) {
                group.instances()
                        .forEach(id -> unhealthy.put(
                                group.model().qualify(id), group.unhealthy().contains(id)));
            }
            unhealthy.forEach((device, condition) ->
                    judgeDevice(Subject.of(node).device(device).build(), before.remove(device), condition));
        }
        before.values().forEach(episode -> ViolationLifecycle.end(episode, context));
    }

    private void judgeDevice(Subject subject, @Nullable Episode before, boolean condition) {
        if (before == null && !condition) {
            return;
        }
        String device = requireNonNull(subject.device());
        Episode after = ViolationLifecycle.of(policy, Rule.DEVICE_UNHEALTHY, subject)
                .judge(
                        before,
                        condition,
                        () -> {
                            NodeTask holder = holder(tally, device);
                            return Finding.of("Device %s on %s is unhealthy; %s."
                                            .formatted(
                                                    device,
                                                    SummaryText.node(subject),
                                                    holder == null ? "no task holds it" : holder.job() + " holds it"))
                                    .jobs(
                                            holder == null
                                                    ? List.of()
                                                    : List.of(holder.job().toString()))
                                    .build();
                        },
                        context);
        if (after != null) {
            tally.unhealthy.put(device, after);
        }
    }
}
