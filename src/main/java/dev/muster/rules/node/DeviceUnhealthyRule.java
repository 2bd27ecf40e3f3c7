package dev.muster.rules.node;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeTally;
import dev.muster.state.node.NodeTask;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code device-unhealthy} rule: a node reports one of its devices as unhealthy. */
public final class DeviceUnhealthyRule extends NodeRule {
    public DeviceUnhealthyRule() {
        super(Rule.DEVICE_UNHEALTHY, RuleSettings.waiting(Duration.ofMinutes(1)));
    }

    /** The task that holds a device. If several do, the choice does not depend on which arrived first. */
    static @Nullable NodeTask holder(NodeTally tally, String device) {
        return tally.holders.stream()
                .filter(nodeTask -> nodeTask.devices().contains(device))
                .max(Comparator.comparing(NodeTask::task)
                        .thenComparing(nodeTask -> nodeTask.job().key()))
                .orElse(null);
    }

    @Override
    long judge(@Nullable Node node, NodeTally tally, Policy policy, RuleContext context) {
        Map<String, Episode> before = tally.unhealthy;
        if (before.isEmpty() && (node == null || node.devices().isEmpty())) {
            return RuleContext.NEVER;
        }
        tally.unhealthy = new HashMap<>();
        if (node != null) {
            unhealthy(node).forEach((device, condition) -> {
                Episode episode = before.remove(device);
                if (episode != null || condition) {
                    Subject subject = Subject.of(node).device(device).build();
                    tally.unhealthy.compute(
                            device,
                            (unused, none) -> ViolationLifecycle.of(policy, name(), subject)
                                    .judge(
                                            episode,
                                            Verdict.of(condition, () -> finding(subject, holder(tally, device))),
                                            context));
                }
            });
        }
        before.values().forEach(episode -> ViolationLifecycle.end(episode, context));
        return tally.unhealthy.values().stream().mapToLong(Episode::due).min().orElse(RuleContext.NEVER);
    }

    private static Map<String, Boolean> unhealthy(Node node) {
        Map<String, Boolean> unhealthy = new LinkedHashMap<>();
        for (DeviceGroup group : node.devices()) {
            group.instances()
                    .forEach(id -> unhealthy.put(
                            group.model().qualify(id), group.unhealthy().contains(id)));
        }
        return unhealthy;
    }

    private static Finding finding(Subject subject, @Nullable NodeTask holder) {
        return Finding.of("Device %s on %s is unhealthy; %s."
                        .formatted(
                                subject.device(),
                                SummaryText.node(subject),
                                holder == null ? "no task holds it" : holder.job() + " holds it"))
                .jobs(holder == null ? List.of() : List.of(holder.job().toString()))
                .build();
    }

    @Override
    void restate(NodeTally tally, RuleContext context) {
        tally.unhealthy.values().forEach(episode -> ViolationLifecycle.restate(episode, context));
    }
}
