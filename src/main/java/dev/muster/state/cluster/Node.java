package dev.muster.state.cluster;

import dev.muster.state.Stamp;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a node, as its scheduler last reported it.
 *
 * @param retiring whether it is being taken out of the cluster for good
 * @param attributes what constraints can refer to, by the name inside {@code ${...}}: {@code attr.kernel.name},
 *     {@code meta.rack}, {@code node.class}. A name with none of these three prefixes is an {@code attr}
 * @param capabilities the sorted names of what it has for a {@link Requirement}. A kind that is left out is not
 *     reported, and rules no group out
 * @param unhealthyDrivers the detected drivers that do not work, each with the scheduler's description or ""
 * @param capacity what it offers to tasks; null if it was stored by a release that did not read that
 * @param joined when it joined the cluster, in epoch milliseconds or as the scheduler's own index; null for the
 *     earliest time it was reported
 * @param joinedAt the wall time at which it first joined, if this report says. Nomad forgets it after ten node events
 */
@RecordBuilder
public record Node(
        String id,
        Stamp stamp,
        boolean deleted,
        @Nullable String name,
        @Nullable String datacenter,
        @Nullable String pool,
        NodeStatus status,
        boolean eligible,
        boolean draining,
        boolean retiring,
        Map<String, String> attributes,
        List<DeviceGroup> devices,
        Map<Requirement.Kind, List<String>> capabilities,
        Map<String, String> unhealthyDrivers,
        @Nullable Resources capacity,
        @Nullable Long joined,
        @Nullable Instant joinedAt) {

    /** Starts a ready and eligible node. */
    public static NodeBuilder of(String id, Stamp stamp) {
        return NodeBuilder.builder()
                .id(id)
                .stamp(stamp)
                .status(NodeStatus.READY)
                .eligible(true)
                .attributes(Map.of())
                .capabilities(Map.of())
                .unhealthyDrivers(Map.of())
                .capacity(Resources.NONE)
                .devices(List.of());
    }

    public NodeBuilder edit() {
        return NodeBuilder.builder(this);
    }
}
