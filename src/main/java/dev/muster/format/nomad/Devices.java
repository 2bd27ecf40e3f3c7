package dev.muster.format.nomad;

import dev.muster.format.Fields;
import dev.muster.state.DeviceEntry;
import dev.muster.state.DeviceGroup;
import dev.muster.state.DeviceModel;
import dev.muster.state.DeviceReading;
import dev.muster.state.DeviceValue;
import dev.muster.state.DeviceValueBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a node's device inventory and measurements. Go writes maps in any order, so their keys are sorted here. */
public final class Devices {
    private Devices() {}

    /** Reads the answer of {@code /v1/client/stats}. Any part of it may be null, which is missing data. */
    public static List<DeviceReading> readings(Fields hostStats) {
        List<DeviceReading> readings = new ArrayList<>();
        for (Fields group : hostStats.get("DeviceStats").items()) {
            sorted(group.get("InstanceStats")).forEach((id, device) -> {
                if (device.present()) {
                    List<DeviceEntry> stats = new ArrayList<>();
                    flatten(device.get("Stats"), List.of(), stats);
                    readings.add(new DeviceReading(
                            model(group), id, device.get("Summary").orNull(Devices::measurement), stats));
                }
            });
        }
        return readings;
    }

    static DeviceModel model(Fields group) {
        return new DeviceModel(
                group.get("Vendor").text(""),
                group.get("Type").text(""),
                group.get("Name").text(""));
    }

    static DeviceGroup inventory(Fields group) {
        List<String> instances = new ArrayList<>();
        List<String> unhealthy = new ArrayList<>();
        for (Fields instance : group.get("Instances").items()) {
            String id = instance.get("ID").text();
            instances.add(id);
            if (!instance.get("Healthy").bool(false)) {
                unhealthy.add(id);
            }
        }
        List<DeviceEntry> attributes = new ArrayList<>();
        sorted(group.get("Attributes"))
                .forEach((key, value) ->
                        attributes.add(new DeviceEntry(List.of(key), value.orNull(Devices::attribute))));
        return new DeviceGroup(model(group), instances, unhealthy, attributes);
    }

    private static void flatten(Fields stats, List<String> path, List<DeviceEntry> into) {
        sorted(stats.get("Attributes"))
                .forEach((key, value) ->
                        into.add(new DeviceEntry(append(path, key), value.orNull(Devices::measurement))));
        sorted(stats.get("Nested")).forEach((key, nested) -> flatten(nested, append(path, key), into));
    }

    private static List<String> append(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }

    private static Map<String, Fields> sorted(Fields object) {
        return new TreeMap<>(object.entries());
    }

    private static DeviceValue attribute(Fields value) {
        return DeviceValueBuilder.builder()
                .bool(value.get("Bool").orNull(Fields::bool))
                .text(value.get("String").orNull(Fields::text))
                .real(value.get("Float").orNull(Fields::real))
                .whole(value.get("Int").orNull(Fields::whole))
                .unit(value.get("Unit").nonEmpty())
                .build();
    }

    private static DeviceValue measurement(Fields value) {
        return DeviceValueBuilder.builder()
                .bool(value.get("BoolVal").orNull(Fields::bool))
                .text(value.get("StringVal").orNull(Fields::text))
                .real(value.get("FloatNumeratorVal").orNull(Fields::real))
                .realDenominator(value.get("FloatDenominatorVal").orNull(Fields::real))
                .whole(value.get("IntNumeratorVal").orNull(Fields::whole))
                .wholeDenominator(value.get("IntDenominatorVal").orNull(Fields::whole))
                .unit(value.get("Unit").nonEmpty())
                .build();
    }
}
