package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.serial.PackedMap;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node, and the index of its last change. Its stamp has the time of its last change of status. */
public record NodeSpec(Node node, long modifyIndex) {
    static final Projection PROJECTION = Projection.of(
                    "ID", "Name", "Datacenter", "NodePool", "NodeClass", "Attributes", "Meta", "ModifyIndex")
            .and(Projection.of("Status", "StatusUpdatedAt", "SchedulingEligibility", "DrainStrategy", "Drain"))
            .and(Projection.of("CreateIndex"))
            .with("LastDrain", Projection.of("Status").with("Meta", Projection.of("drained_by")))
            .with("Events", Projection.of("Message", "Timestamp"))
            .and(GroupRequirements.NODE)
            .with("ReservedResources", ResourceSums.AMOUNTS.with("Networks", Projection.of("ReservedHostPorts")))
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
                        .retiring(scaledIn(node)
                                || node.get("Meta")
                                        .get("muster_retiring")
                                        .prose()
                                        .strip()
                                        .equalsIgnoreCase("true"))
                        .attributes(attributes(node))
                        .unhealthyDrivers(unhealthyDrivers(node))
                        .joinedAt(joinedAt(node))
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

    /** Nomad keeps a drain's meta for ever, so a later change of eligibility shows that the node was back in service. */
    private static boolean scaledIn(Fields node) {
        Fields drain = node.get("LastDrain");
        if (!drain.get("Meta").get("drained_by").prose().equals("nomad-autoscaler")
                || drain.get("Status").is("canceled")
                || !node.get("SchedulingEligibility").is("ineligible")) {
            return false;
        }
        boolean returned = false;
        for (Fields event : node.get("Events").items()) {
            String message = event.get("Message").prose();
            returned = message.startsWith("Node marked as") || (returned && !message.startsWith("Node drain"));
        }
        return !returned;
    }

    /** The server writes this event once, at the first registration. A return is worded differently. */
    private static @Nullable Instant joinedAt(Fields node) {
        for (Fields event : node.get("Events").items()) {
            if (event.get("Message").prose().equals("Node registered")) {
                return Values.time(event.get("Timestamp"));
            }
        }
        return null;
    }

    private static Map<String, String> unhealthyDrivers(Fields node) {
        Map<String, String> unhealthy = new HashMap<>();
        node.get("Drivers").forEach((name, driver) -> {
            if (driver.get("Detected").bool(false) && !driver.get("Healthy").bool(true)) {
                unhealthy.put(
                        name, requireNonNullElse(driver.get("HealthDescription").message(), ""));
            }
        });
        return unhealthy;
    }

    private static Map<String, String> attributes(Fields node) {
        SortedMap<String, String> attributes = new TreeMap<>();
        node.get("Attributes").forEach((key, value) -> attributes.put("attr." + key, value.operand()));
        node.get("Meta").forEach((key, value) -> attributes.put("meta." + key, value.operand()));
        attributes.put("node.class", node.get("NodeClass").text(""));
        return PackedMap.of(attributes);
    }
}
