package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.TextOrder;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeStanding;
import dev.muster.state.node.NodeTally;
import dev.muster.state.node.NodeTask;
import dev.muster.state.source.NodeName;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a node that goes down: since when, whether that was a planned shutdown, and whether it has been rebuilt. */
final class NodeLoss {
    /** How much earlier than the node's own report the loss of its tasks may come. */
    private static final long REPORT_LAG_MILLIS = 60_000;

    /** A rebuilt machine can join before the scheduler has missed enough heartbeats of the old one. */
    private static final long REBUILD_OVERLAP_MILLIS = 300_000;

    private NodeLoss() {}

    /** Takes a task that has arrived on the node, left it, or with both changed. */
    static void followTask(NodeEvent event, NodeTally tally, long now) {
        NodeTask left = event.left();
        NodeTask arrived = event.arrived();
        Long deadline = left == null || tally.killDeadlines.isEmpty() ? null : tally.killDeadlines.remove(left.key());
        if (arrived != null && arrived.killTimeoutMillis() > 0) {
            tally.killDeadlines.put(arrived.key(), requireNonNullElse(deadline, now + arrived.killTimeoutMillis()));
        }
        if (left != null && event.lost() && (!left.expendable() || (deadline != null && deadline > now))) {
            tally.justLost.put(left.job().toString(), now);
        }
    }

    /** Brings the tally up to date at a judgement. The node is null if it has no record. */
    static void follow(@Nullable Node node, NodeTally tally, long now) {
        tally.justLost.values().removeIf(time -> time + REPORT_LAG_MILLIS < now);
        boolean down = node != null && isDown(node.status());
        if (node != null && down) {
            if (!tally.down) {
                noteDown(node, tally, now);
            } else if (tally.downSince == 0) {
                Episode episode = ViolationLifecycle.begun(tally.nodeDown);
                tally.downSince = episode == null ? reported(node, now) : episode.since();
                tally.excusedSince = now;
            }
            noteRebuilt(node, tally);
        } else if (tally.down) {
            tally.downSince = 0;
            tally.upSince = now;
            tally.namesake = null;
            tally.replacedBy = null;
        }
        tally.down = down;
        tally.eligibleBefore = node == null ? null : takesWork(node);
        tally.idleBefore = node == null ? null : idle(tally);
        tally.unjudged.clear();
    }

    /** When the excuse of the node's planned shutdown ends; 0 if it is in none. */
    static long excusedUntil(Node node, NodeTally tally, Policy policy) {
        if (!tally.down || !tally.switchedOff) {
            return 0;
        }
        Duration grace = policy.settings(Rule.NODE_DOWN, Subject.of(node).build(), Map.of())
                .shutdownGrace();
        return grace == null || node.retiring() ? RuleContext.NEVER : tally.excusedSince + grace.toMillis();
    }

    static NodeStanding standing(Node node, NodeTally tally, Policy policy, long now) {
        boolean switchedOff = tally.down && tally.switchedOff;
        return new NodeStanding(
                switchedOff,
                switchedOff && excusedUntil(node, tally, policy) <= now,
                tally.replacedBy != null,
                !node.eligible() && !node.draining() && !idle(tally));
    }

    /** The time of the node's record, or now if it has none or is ahead. */
    static long reported(Node node, long now) {
        long time = node.stamp().time().toEpochMilli();
        return time > 0 ? Math.min(now, time) : now;
    }

    private static boolean isDown(NodeStatus status) {
        return status == NodeStatus.DOWN || status == NodeStatus.DISCONNECTED;
    }

    private static boolean takesWork(Node node) {
        return node.eligible() && !node.draining();
    }

    private static boolean idle(NodeTally tally) {
        return NodeJobs.tasks(tally) <= tally.expendable.size();
    }

    private static void noteDown(Node node, NodeTally tally, long now) {
        // A node first seen down has no earlier evaluation to compare with, so use its current jobs and its own time.
        boolean firstSeen = tally.eligibleBefore == null;
        tally.downSince = firstSeen ? reported(node, now) : now;
        tally.excusedSince = tally.downSince;
        List<String> before = NodeJobs.namesWhenJudged(tally);
        List<String> jobs = firstSeen && before.isEmpty() ? NodeJobs.names(tally) : before;
        boolean idle = tally.idleBefore != null
                ? tally.idleBefore
                : idle(tally) && NodeJobs.names(tally).containsAll(before);
        boolean cutShort = !tally.justLost.isEmpty()
                || (!firstSeen && tally.killDeadlines.values().stream().anyMatch(deadline -> deadline > now));
        tally.switchedOff = idle && !cutShort && !requireNonNullElse(tally.eligibleBefore, takesWork(node));
        if (ViolationLifecycle.begun(tally.nodeDown) == null) {
            tally.jobsLost = Stream.concat(jobs.stream(), tally.justLost.keySet().stream())
                    .distinct()
                    .sorted(TextOrder.CODE_POINTS)
                    .toList();
        }
        if (!tally.switchedOff) {
            tally.wentDown.add(now);
        }
    }

    /** An older namesake is another machine that shares the name, and replaces nothing. */
    private static void noteRebuilt(Node node, NodeTally tally) {
        NodeName other = tally.namesake;
        if (other != null
                && other.name().equals(node.name())
                && Objects.equals(other.datacenter(), node.datacenter())
                && requireNonNull(other.joined()) >= tally.downSince - REBUILD_OVERLAP_MILLIS) {
            tally.replacedBy = other.node();
        }
    }
}
