package dev.muster.format.muster;

import dev.muster.format.Fields;
import dev.muster.state.DeviceEntry;
import dev.muster.state.DeviceGroup;
import dev.muster.state.DeviceModel;
import dev.muster.state.DeviceReading;
import dev.muster.state.DeviceSample;
import dev.muster.state.DeviceValue;
import dev.muster.state.DeviceValueBuilder;
import dev.muster.state.Node;
import dev.muster.state.NodeBuilder;
import dev.muster.state.NodeStatus;
import dev.muster.state.Stamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the updates that belong to a node. */
final class MusterNodes {
    private MusterNodes() {}

    static Node node(Fields line, Stamp stamp, boolean deleted) {
        NodeBuilder node = Node.of(line.get("node").id(), stamp).deleted(deleted);
        if (deleted) {
            return node.build();
        }
        if (line.get("status").present()) {
            node.status(line.get("status").oneOf(NodeStatus.class));
        }
        Map<String, String> attributes = new HashMap<>();
        line.get("attributes").entries().forEach((name, value) -> {
            if (value.present()) {
                attributes.put(name, scalar(value));
            }
        });
        return node.name(line.get("name").nonEmpty())
                .datacenter(line.get("datacenter").nonEmpty())
                .pool(line.get("pool").nonEmpty())
                .eligible(line.get("eligible").bool(true))
                .draining(line.get("draining").bool(false))
                .attributes(attributes)
                .devices(line.get("devices").list(MusterNodes::inventory))
                .build();
    }

    /** Constraints compare text, but senders write {@code 8} and {@code true} without quotes. */
    static String scalar(Fields value) {
        return value.json().isNumber() || value.json().isBoolean()
                ? value.json().asText()
                : value.text("");
    }

    private static DeviceGroup inventory(Fields group) {
        List<DeviceEntry> attributes = new ArrayList<>();
        flatten(group, List.of(), attributes);
        return new DeviceGroup(
                model(group),
                group.get("instances").list(Fields::text),
                group.get("unhealthy").list(Fields::text),
                attributes);
    }

    static DeviceSample sample(Fields line, Stamp stamp, boolean deleted) {
        if (!deleted && !line.get("stats").present()) {
            throw line.get("stats").mustBe("a list");
        }
        List<DeviceReading> readings = new ArrayList<>();
        for (Fields group : deleted ? List.<Fields>of() : line.get("stats").items()) {
            group.get("instances").entries().forEach((id, device) -> {
                if (device.present()) {
                    List<DeviceEntry> stats = new ArrayList<>();
                    flatten(device.get("stats"), List.of(), stats);
                    readings.add(new DeviceReading(
                            model(group), id, device.get("summary").orNull(MusterNodes::value), stats));
                }
            });
        }
        return new DeviceSample(line.get("node").id(), stamp, readings);
    }

    private static void flatten(Fields stats, List<String> path, List<DeviceEntry> into) {
        stats.get("attributes")
                .entries()
                .forEach(
                        (key, value) -> into.add(new DeviceEntry(append(path, key), value.orNull(MusterNodes::value))));
        stats.get("nested").entries().forEach((key, nested) -> flatten(nested, append(path, key), into));
    }

    private static List<String> append(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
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
