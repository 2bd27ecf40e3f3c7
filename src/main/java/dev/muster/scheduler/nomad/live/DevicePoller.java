package dev.muster.scheduler.nomad.live;

import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.scheduler.nomad.Devices;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the nodes that have devices for their measurements, which the stream never carries. */
final class DevicePoller {
    private static final Logger LOG = LoggerFactory.getLogger(DevicePoller.class);

    private final Duration interval;
    private final Failover failover;
    private final SpecCache specCache;
    private final Batch.Sink batches;
    private final ExecutorService threads;
    private final Map<String, Long> polledNanos = new HashMap<>();

    DevicePoller(
            Duration interval, Failover failover, SpecCache specCache, Batch.Sink batches, ExecutorService threads) {
        this.interval = interval;
        this.failover = failover;
        this.specCache = specCache;
        this.batches = batches;
        this.threads = threads;
    }

    void pollDue() throws InterruptedException {
        long now = System.nanoTime();
        polledNanos.values().removeIf(time -> now - time >= interval.toNanos());
        List<Node> due = specCache.nodesWithDevices().stream()
                .filter(node -> !polledNanos.containsKey(node.id()))
                .toList();
        due.forEach(node -> polledNanos.put(node.id(), now));
        try {
            ParallelCalls.fetch(
                    threads, due, this::poll, (node, readings) -> batches.put(new Batch.Sample(node.id(), readings)));
        } catch (NomadException e) {
            throw new IllegalStateException("A failed poll is an empty sample", e);
        }
    }

    /** A failed poll gives an empty sample, which clears the node's stale readings. */
    private List<DeviceReading> poll(Node node) throws InterruptedException {
        try {
            Fields stats = node.status() == NodeStatus.READY ? failover.call(api -> api.hostStats(node.id())) : null;
            return stats == null ? List.of() : Devices.readings(stats);
        } catch (NomadException | BadInput e) {
            LOG.debug("No device stats from node {}: {}", node.id(), e.getMessage());
            return List.of();
        }
    }
}
