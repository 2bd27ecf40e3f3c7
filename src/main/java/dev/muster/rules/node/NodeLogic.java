package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.log.row.NodeRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Rules;
import dev.muster.rules.Store;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Resources;
import dev.muster.state.coverage.CoverageEventBuilder;
import dev.muster.state.node.NodeEvent;
import dev.muster.state.node.NodeStanding;
import dev.muster.state.node.NodeTally;
import dev.muster.state.node.NodeTask;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a node, its devices and what is active on it.
 *
 * <p>Its state ends when the node has no active task and no recent sample, and has no record or was deleted a
 * retention ago.
 */
public final class NodeLogic implements KeyedLogic<NodeEvent> {
    private static final List<NodeRule> RULES = Rules.of(NodeRule.class);

    private final Policy policy;
    private final Store.Cell<Node> record;
    private final Store.Cell<DeviceSample> sample;
    private final Store.Cell<NodeTally> stored;
    private boolean dirtyRows;

    public NodeLogic(Store store, Policy policy) {
        this.policy = policy;
        this.record = store.cell("node", Node.class);
        this.sample = store.cell("sample", DeviceSample.class);
        this.stored = store.cell("tally", NodeTally.class);
    }

    @Override
    public void apply(NodeEvent event, RuleContext context) {
        NodeTally tally = requireNonNullElseGet(stored.get(), NodeTally::new);
        tally.id = event.nodeId();
        if (event.node() != null) {
            put(event.node(), tally, context);
        } else if (event.sample() != null) {
            put(event.sample(), tally, context);
        } else if (event.namesake() != null) {
            tally.namesake = event.namesake();
        } else {
            NodeLoss.followTask(event, tally, context.now());
            // A change of a task sets both left and arrived, and does not affect the job counts.
            NodeTask left = event.left();
            NodeTask arrived = event.arrived();
            if (left != null) {
                count(left, -1, arrived == null, tally, context);
            }
            if (arrived != null) {
                count(arrived, 1, left == null, tally, context);
            }
        }
        Node node = node();
        if (node != null) {
            followStanding(node, tally, context);
        }
        stored.set(tally);
    }

    private void count(NodeTask task, int sign, boolean comesOrGoes, NodeTally tally, RuleContext context) {
        dirtyRows = true;
        if (comesOrGoes) {
            NodeJobs.count(tally, task.job().toString(), sign);
        }
        Resources held = task.resources();
        if (held != null) {
            tally.allocated = sign > 0 ? tally.allocated.plus(held) : tally.allocated.minus(held);
        }
        if (task.expendable()) {
            String key = task.key();
            tally.expendable.remove(key);
            if (sign > 0) {
                tally.expendable.add(key);
            }
        }
        if (!task.devices().isEmpty()) {
            hold(task, sign > 0, tally);
            writeDevices(tally, context);
        }
    }

    private void put(Node node, NodeTally tally, RuleContext context) {
        Node known = record.get();
        Long joined = known == null ? null : joined(known, tally);
        if (!node.deleted()) {
            long time = node.stamp().time().toEpochMilli();
            tally.firstReported = Math.min(time, requireNonNullElse(tally.firstReported, time));
        }
        if (known != null && !node.stamp().replaces(known.stamp())) {
            if (!Objects.equals(joined, joined(known, tally))) {
                notifyCoverage(known, tally, context);
            }
            return;
        }
        record.set(node);
        tally.deletionExpires = context.now() + policy.retention().toMillis();
        // Skip a report that differs only in its stamp: Nomad resends the node with nearly every allocation update.
        if (known != null
                && known.edit().stamp(node.stamp()).build().equals(node)
                && Objects.equals(joined, joined(node, tally))) {
            return;
        }
        NodeUnhealthyRule.followDrivers(known, node, tally, context.now());
        notifyCoverage(node, tally, context);
        dirtyRows = true;
        writeDevices(tally, context);
    }

    private static @Nullable Long joined(Node node, NodeTally tally) {
        return node.joined() != null ? node.joined() : tally.firstReported;
    }

    private static void notifyCoverage(Node node, NodeTally tally, RuleContext context) {
        tally.standing = requireNonNullElse(tally.standing, NodeStanding.NONE);
        context.send(CoverageEventBuilder.builder()
                .clock(context.now())
                .node(node.edit().joined(joined(node, tally)).build())
                .standing(tally.standing)
                .lastRemoval(context.lastRemoval(StreamName.NODE_SPECS))
                .build());
    }

    private void put(DeviceSample newer, NodeTally tally, RuleContext context) {
        DeviceSample known = sample.get();
        long expires = Math.min(context.now(), newer.stamp().time().toEpochMilli())
                + policy.deviceSampleLife().toMillis();
        if (expires > context.now() && (known == null || newer.stamp().replaces(known.stamp()))) {
            sample.set(newer);
            tally.sampleExpires = expires;
            writeDevices(tally, context);
        }
    }

    private static void hold(NodeTask nodeTask, boolean arrived, NodeTally tally) {
        if (arrived) {
            tally.holders.add(nodeTask);
        } else {
            tally.holders.removeIf(holder -> holder.key().equals(nodeTask.key()));
        }
    }

    private @Nullable Node node() {
        Node node = record.get();
        return node == null || node.deleted() ? null : node;
    }

    @Override
    public void writeRows(RuleContext context) {
        if (!dirtyRows) {
            return;
        }
        dirtyRows = false;
        NodeTally tally = requireNonNull(stored.get());
        Node node = node();
        if (node != null && policy.writes(StreamName.NODE_STATUS)) {
            List<String> brokenDrivers = NodeUnhealthyRule.brokenDrivers(node, tally);
            context.put(NodeRowBuilder.builder()
                    .node(node.id())
                    .name(node.name())
                    .datacenter(node.datacenter())
                    .pool(node.pool())
                    .status(node.status())
                    .eligible(node.eligible())
                    .draining(node.draining())
                    .retiring(node.retiring() ? true : null)
                    .replacedBy(node.status() == NodeStatus.READY ? null : tally.replacedBy)
                    .unhealthyDrivers(brokenDrivers.isEmpty() ? null : brokenDrivers)
                    .activeTasks(NodeJobs.tasks(tally))
                    .jobs(NodeJobs.names(tally))
                    .allocated(tally.allocated.equals(Resources.NONE) ? null : tally.allocated)
                    .build());
        } else if (node == null && record.get() != null) {
            context.remove(StreamName.NODE_STATUS, List.of(tally.id));
        }
    }

    private void writeDevices(NodeTally tally, RuleContext context) {
        Node node = record.get();
        List<DeviceRow> rows = node != null && node.deleted() ? List.of() : DeviceRows.of(node, tally.id, sample.get());
        Set<String> gone = new HashSet<>(tally.devices);
        tally.devices = new ArrayList<>();
        for (DeviceRow row : rows) {
            NodeTask holder = DeviceUnhealthyRule.holder(tally, row.device());
            context.put(
                    holder == null
                            ? row
                            : DeviceRowBuilder.builder(row)
                                    .namespace(holder.job().namespace())
                                    .job(holder.job().job())
                                    .task(holder.task())
                                    .build());
            tally.devices.add(row.device());
            gone.remove(row.device());
        }
        gone.forEach(device -> context.remove(StreamName.DEVICE_STATS, List.of(tally.id, device)));
    }

    @Override
    public void settle(RuleContext context) {
        NodeTally tally = requireNonNull(stored.get());
        if (sample.get() != null && tally.sampleExpires <= context.now()) {
            sample.set(null);
            writeDevices(tally, context);
        }
        Node node = node();
        if (node == null) {
            writeRows(context);
        }
        if (node == null && tally.deletionExpires <= context.now()) {
            record.set(null);
        }
        judge(node, tally, context);
        if (sample.get() != null) {
            tally.due = Math.min(tally.due, tally.sampleExpires);
        }
        if (node == null) {
            tally.due = ViolationLifecycle.sooner(tally.due, tally.deletionExpires, context);
        }
        stored.set(node == null && tally.jobs.isEmpty() && tally.due == RuleContext.NEVER ? null : tally);
    }

    private void judge(@Nullable Node node, NodeTally tally, RuleContext context) {
        String replacedBy = tally.replacedBy;
        int lostDrivers = tally.lostDrivers.size();
        NodeLoss.follow(node, tally, context.now());
        tally.due = RuleContext.NEVER;
        for (NodeRule rule : RULES) {
            tally.due = Math.min(tally.due, rule.judge(tally.replacedBy == null ? node : null, tally, policy, context));
        }
        if (node != null) {
            dirtyRows |= lostDrivers != tally.lostDrivers.size() || !Objects.equals(replacedBy, tally.replacedBy);
            followStanding(node, tally, context);
        }
    }

    private void followStanding(Node node, NodeTally tally, RuleContext context) {
        NodeStanding standing = NodeLoss.standing(node, tally, policy, context.now());
        if (!standing.equals(tally.standing)) {
            tally.standing = standing;
            notifyCoverage(node, tally, context);
        }
    }

    @Override
    public void refresh(RuleContext context) {
        NodeTally tally = requireNonNull(stored.get());
        dirtyRows = true;
        writeDevices(tally, context);
        RULES.forEach(rule -> rule.restate(tally, context));
        stored.set(tally);
    }

    @Override
    public long due() {
        NodeTally tally = stored.get();
        return tally == null ? RuleContext.NEVER : tally.due;
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null;
    }
}
