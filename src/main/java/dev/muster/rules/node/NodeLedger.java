package dev.muster.rules.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.model.DeviceRow;
import dev.muster.model.DeviceRowBuilder;
import dev.muster.model.NodeRowBuilder;
import dev.muster.model.Topic;
import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.Store;
import dev.muster.rules.Watch;
import dev.muster.state.CoverageEventBuilder;
import dev.muster.state.DeviceSample;
import dev.muster.state.Node;
import dev.muster.state.NodeEvent;
import dev.muster.state.NodeTally;
import dev.muster.state.Tenant;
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
public final class NodeLedger implements Ledger<NodeEvent> {
    private final Policy policy;
    private final Store.Cell<Node> record;
    private final Store.Cell<DeviceSample> sample;
    private final Store.Cell<NodeTally> stored;
    private boolean unwritten;

    public NodeLedger(Store store, Policy policy) {
        this.policy = policy;
        this.record = store.cell("node", Node.class);
        this.sample = store.cell("sample", DeviceSample.class);
        this.stored = store.cell("tally", NodeTally.class);
    }

    @Override
    public void apply(NodeEvent event, Moment at) {
        NodeTally tally = requireNonNullElseGet(stored.get(), NodeTally::new);
        tally.id = event.nodeId();
        if (event.node() != null) {
            put(event.node(), tally, at);
        } else if (event.sample() != null) {
            put(event.sample(), tally, at);
        } else {
            Tenant tenant = event.arrived() != null ? event.arrived() : requireNonNull(event.left());
            NodeJobs.count(tally, tenant.job().toString(), event.arrived() != null ? 1 : -1);
            unwritten = true;
            if (tenant.expendable()) {
                tally.expendable.remove(tenant.key());
                if (event.arrived() != null) {
                    tally.expendable.add(tenant.key());
                }
            }
            if (!tenant.devices().isEmpty()) {
                hold(tenant, event.arrived() != null, tally);
                writeDevices(tally, at);
            }
        }
        stored.set(tally);
    }

    private void put(Node node, NodeTally tally, Moment at) {
        Node known = record.get();
        Long joined = known == null ? null : joined(known, tally);
        if (!node.deleted()) {
            long time = node.stamp().time().toEpochMilli();
            tally.firstReported = Math.min(time, requireNonNullElse(tally.firstReported, time));
        }
        if (known != null && !node.stamp().replaces(known.stamp())) {
            if (!Objects.equals(joined, joined(known, tally))) {
                tellCoverage(known, tally, at);
            }
            return;
        }
        record.set(node);
        tally.deletionExpires = at.now() + policy.retention().toMillis();
        // Nomad repeats a node with nearly every allocation update.
        if (known != null
                && known.edit().stamp(node.stamp()).build().equals(node)
                && Objects.equals(joined, joined(node, tally))) {
            return;
        }
        tellCoverage(node, tally, at);
        unwritten = true;
        writeDevices(tally, at);
    }

    private static @Nullable Long joined(Node node, NodeTally tally) {
        return node.joined() != null ? node.joined() : tally.firstReported;
    }

    private static void tellCoverage(Node node, NodeTally tally, Moment at) {
        at.send(CoverageEventBuilder.builder()
                .clock(at.now())
                .node(node.edit().joined(joined(node, tally)).build())
                .build());
    }

    private void put(DeviceSample newer, NodeTally tally, Moment at) {
        DeviceSample known = sample.get();
        long expires = Math.min(at.now(), newer.stamp().time().toEpochMilli())
                + policy.deviceSampleLife().toMillis();
        if (expires > at.now() && (known == null || newer.stamp().replaces(known.stamp()))) {
            sample.set(newer);
            tally.sampleExpires = expires;
            writeDevices(tally, at);
        }
    }

    private static void hold(Tenant tenant, boolean arrived, NodeTally tally) {
        if (arrived) {
            tally.holders.add(tenant);
        } else {
            tally.holders.removeIf(holder -> holder.key().equals(tenant.key()));
        }
    }

    private @Nullable Node node() {
        Node node = record.get();
        return node == null || node.deleted() ? null : node;
    }

    @Override
    public void writeRows(Moment at) {
        if (!unwritten) {
            return;
        }
        unwritten = false;
        NodeTally tally = requireNonNull(stored.get());
        Node node = node();
        if (node != null) {
            at.put(NodeRowBuilder.builder()
                    .node(node.id())
                    .name(node.name())
                    .datacenter(node.datacenter())
                    .pool(node.pool())
                    .status(node.status())
                    .eligible(node.eligible())
                    .draining(node.draining())
                    .activeTasks(NodeJobs.tasks(tally))
                    .jobs(NodeJobs.names(tally))
                    .build());
        } else if (record.get() != null) {
            at.remove(Topic.NODE_STATUS, List.of(tally.id));
        }
    }

    private void writeDevices(NodeTally tally, Moment at) {
        Node node = record.get();
        List<DeviceRow> rows = node != null && node.deleted() ? List.of() : DeviceRows.of(node, tally.id, sample.get());
        Set<String> gone = new HashSet<>(tally.devices);
        tally.devices = new ArrayList<>();
        for (DeviceRow row : rows) {
            Tenant holder = NodeRules.holder(tally, row.device());
            at.put(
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
        gone.forEach(device -> at.remove(Topic.DEVICE_STATS, List.of(tally.id, device)));
    }

    @Override
    public void settle(Moment at) {
        NodeTally tally = requireNonNull(stored.get());
        if (sample.get() != null && tally.sampleExpires <= at.now()) {
            sample.set(null);
            writeDevices(tally, at);
        }
        Node node = node();
        if (node == null) {
            writeRows(at);
        }
        if (node == null && tally.deletionExpires <= at.now()) {
            record.set(null);
        }
        tally.due = new NodeRules(policy, tally, at).judge(node);
        if (sample.get() != null) {
            tally.due = Math.min(tally.due, tally.sampleExpires);
        }
        if (node == null) {
            tally.due = Watch.sooner(tally.due, tally.deletionExpires, at);
        }
        stored.set(node == null && tally.jobs.isEmpty() && tally.due == Moment.NEVER ? null : tally);
    }

    @Override
    public void refresh(Moment at) {
        NodeTally tally = requireNonNull(stored.get());
        Node node = node();
        if (node != null && tally.firstReported == null) {
            // Format version 1 kept no such time, and gave the coverage stage no devices.
            tally.firstReported = 0L;
            tellCoverage(node, tally, at);
        }
        unwritten = true;
        writeDevices(tally, at);
        Watch.restate(tally.nodeDown, at);
        tally.unhealthy.values().forEach(episode -> Watch.restate(episode, at));
        stored.set(tally);
    }

    @Override
    public long due() {
        NodeTally tally = stored.get();
        return tally == null ? Moment.NEVER : tally.due;
    }

    @Override
    public boolean isEmpty() {
        return stored.get() == null;
    }
}
