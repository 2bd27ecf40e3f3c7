package dev.muster.scheduler.muster;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.DeviceTree;
import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.DeviceValue;
import dev.muster.state.cluster.DeviceValueBuilder;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeBuilder;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.Requirement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the updates that belong to a node. */
final class MusterNodes {
    static final Projection PROJECTION = Projection.of(
                    "node",
                    "name",
                    "datacenter",
                    "pool",
                    "status",
                    "eligible",
                    "draining",
                    "attributes",
                    "devices",
                    "stats")
            .and(Projection.of("joined", "drivers", "hostVolumes", "csiPlugins", "hostNetworks", "networkModes"))
            .and(Projection.of("capacity", "retiring", "unhealthyDrivers"));

    private static final Map<Requirement.Kind, String> CAPABILITIES = Map.of(
            Requirement.Kind.DRIVER, "drivers",
            Requirement.Kind.HOST_VOLUME, "hostVolumes",
            Requirement.Kind.CSI_PLUGIN, "csiPlugins",
            Requirement.Kind.HOST_NETWORK, "hostNetworks",
            Requirement.Kind.NETWORK_MODE, "networkModes");

    private MusterNodes() {}

    static Node node(Fields line, Stamp stamp, boolean deleted) {
        NodeBuilder node = Node.of(line.get("node").id(), stamp).deleted(deleted);
        if (deleted) {
            return node.build();
        }
        Map<String, String> attributes = new HashMap<>();
        line.get("attributes").forEach((name, value) -> {
            if (value.present()) {
                attributes.put(name, value.operand());
            }
        });
        List<DeviceGroup> devices = Limits.devices(line.get("devices"), MusterNodes::inventory);
        Instant joined = line.get("joined").orNull(Fields::time);
        return node.name(line.get("name").nonEmpty())
                .status(requireNonNullElse(line.get("status").oneOfOrNull(NodeStatus.class), NodeStatus.READY))
                .datacenter(line.get("datacenter").nonEmpty())
                .pool(line.get("pool").nonEmpty())
                .eligible(line.get("eligible").bool(true))
                .draining(line.get("draining").bool(false))
                .attributes(attributes)
                .devices(devices)
                .capabilities(capabilities(line))
                .capacity(MusterJobs.resources(line.get("capacity")))
                .retiring(line.get("retiring").bool(false))
                .unhealthyDrivers(unhealthyDrivers(line.get("unhealthyDrivers")))
                .joined(joined == null ? null : joined.toEpochMilli())
                .joinedAt(joined)
                .build();
    }

    /** Reads a list of names, or an object of names and descriptions. */
    private static Map<String, String> unhealthyDrivers(Fields drivers) {
        Map<String, String> unhealthy = new HashMap<>();
        if (drivers.json().isObject()) {
            drivers.forEach((name, why) -> unhealthy.put(name, requireNonNullElse(why.message(), "")));
        } else {
            drivers.list(Fields::id).forEach(name -> unhealthy.put(name, ""));
        }
        return unhealthy;
    }

    private static Map<Requirement.Kind, List<String>> capabilities(Fields line) {
        Map<Requirement.Kind, List<String>> capabilities = new HashMap<>();
        CAPABILITIES.forEach((kind, field) -> {
            if (line.get(field).present()) {
                capabilities.put(
                        kind,
                        line.get(field).list(Fields::text).stream().sorted().toList());
            }
        });
        return capabilities;
    }

    private static DeviceGroup inventory(Fields group) {
        return new DeviceGroup(
                model(group),
                group.get("instances").list(Fields::text),
                group.get("unhealthy").list(Fields::text),
                DeviceTree.ofMuster(group, MusterNodes::value));
    }

    static DeviceSample sample(Fields line, Stamp stamp, boolean deleted) {
        if (!deleted && !line.get("stats").present()) {
            throw line.get("stats").mustBe("a list");
        }
        List<DeviceReading> readings = new ArrayList<>();
        for (Fields group : deleted ? List.<Fields>of() : line.get("stats").items()) {
            group.get("instances").forEach((id, device) -> {
                if (device.present()) {
                    Limits.checkDevices(line.get("stats"), readings.size() + 1);
                    List<DeviceEntry> stats = DeviceTree.ofMuster(device.get("stats"), MusterNodes::value);
                    readings.add(new DeviceReading(
                            model(group), id, device.get("summary").orNull(MusterNodes::value), stats));
                }
            });
        }
        return new DeviceSample(line.get("node").id(), stamp, readings);
    }

    private static DeviceModel model(Fields group) {
        return new DeviceModel(
                group.get("vendor").text(""),
                group.get("type").text(""),
                group.get("name").text(""));
    }

    private static DeviceValue value(Fields value) {
        return DeviceValueBuilder.builder()
                .bool(value.get("bool").orNull(Fields::bool))
                .text(value.get("string").orNull(Fields::text))
                .real(value.get("float").orNull(Fields::real))
                .realDenominator(value.get("floatDenominator").orNull(Fields::real))
                .whole(value.get("int").orNull(Fields::whole))
                .wholeDenominator(value.get("intDenominator").orNull(Fields::whole))
                .unit(value.get("unit").nonEmpty())
                .build();
    }
}
