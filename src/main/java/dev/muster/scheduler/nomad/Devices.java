package dev.muster.scheduler.nomad;

import dev.muster.input.DeviceTree;
import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceValue;
import dev.muster.state.cluster.DeviceValueBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Reads a node's device inventory and measurements. */
public final class Devices {
    private Devices() {}

    /** Reads the answer of {@code /v1/client/stats}. Any part of it may be null, which is missing data. */
    public static List<DeviceReading> readings(Fields hostStats) {
        List<DeviceReading> readings = new ArrayList<>();
        for (Fields group : hostStats.get("DeviceStats").items()) {
            new TreeMap<>(group.get("InstanceStats").entries()).forEach((id, device) -> {
                if (device.present()) {
                    Limits.checkDevices(hostStats.get("DeviceStats"), readings.size() + 1);
                    List<DeviceEntry> stats = DeviceTree.ofNomad(device.get("Stats"), Devices::measurement);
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

    static DeviceGroup group(Fields group) {
        List<String> instances = new ArrayList<>();
        List<String> unhealthy = new ArrayList<>();
        for (Fields instance : group.get("Instances").items()) {
            String id = instance.get("ID").text();
            instances.add(id);
            if (!instance.get("Healthy").bool(false)) {
                unhealthy.add(id);
            }
        }
        return new DeviceGroup(model(group), instances, unhealthy, DeviceTree.ofNomad(group, Devices::attribute));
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
