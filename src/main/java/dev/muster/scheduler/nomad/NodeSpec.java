package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** A node, and the index of its last change. Its stamp has the time of its last change of status. */
public record NodeSpec(Node node, long modifyIndex) {
    static final Projection PROJECTION = Projection.of(
                    "ID", "Name", "Datacenter", "NodePool", "NodeClass", "Attributes", "Meta", "ModifyIndex")
            .and(Projection.of("Status", "StatusUpdatedAt", "SchedulingEligibility", "DrainStrategy", "Drain"))
            .and(Projection.of("CreateIndex"))
            .and(GroupRequirements.NODE)
            .with("ReservedResources", ResourceSums.AMOUNTS)
            .with(
                    "NodeResources",
                    Projection.of("Devices")
                            .and(GroupRequirements.NODE_RESOURCES)
                            .and(ResourceSums.AMOUNTS));

    /** Reads a whole node. */
    public static NodeSpec read(Fields node, long version) {
        Fields updated = node.get("StatusUpdatedAt");
        Instant time = updated.present() ? updated.seconds(0) : Instant.EPOCH;
        return new NodeSpec(
                Node.of(node.get("ID").id(), new Stamp(version, time))
                        .name(node.get("Name").nonEmpty())
                        .datacenter(node.get("Datacenter").nonEmpty())
                        .pool(node.get("NodePool").nonEmpty())
                        .status(node.get("Status").oneOf(NodeStatus.class))
                        .eligible(!node.get("SchedulingEligibility").is("ineligible"))
                        .draining(node.get("DrainStrategy").present()
                                || node.get("Drain").bool(false))
                        .attributes(attributes(node))
                        .capabilities(GroupRequirements.capabilities(node))
                        .capacity(ResourceSums.ofNode(node))
                        .joined(node.get("CreateIndex").whole(0))
                        .devices(Limits.devices(node.get("NodeResources").get("Devices"), Devices::group))
                        .build(),
                node.get("ModifyIndex").whole(0));
    }

    NodeSpec removed() {
        return new NodeSpec(Node.of(node.id(), node.stamp()).deleted(true).build(), modifyIndex);
    }

    private static Map<String, String> attributes(Fields node) {
        Map<String, String> attributes =
                new HashMap<>(2 * node.get("Attributes").json().size());
        node.get("Attributes").forEach((key, value) -> attributes.put("attr." + key, value.operand()));
        node.get("Meta").forEach((key, value) -> attributes.put("meta." + key, value.operand()));
        attributes.put("node.class", node.get("NodeClass").text(""));
        return attributes;
    }
}
