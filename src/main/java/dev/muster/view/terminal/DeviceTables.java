package dev.muster.view.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import dev.muster.view.report.DeviceHealth;
import dev.muster.view.terminal.Text.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints a node's devices in the three tables of {@code nomad node status -stats -verbose}, and who holds them. */
record DeviceTables(Screen screen, Rows rows) {
    /** Counts a cluster's devices, and lists those that are not known to be healthy. */
    void overview(List<DeviceRow> devices) {
        String title = "Devices: "
                + Display.counts(
                        devices, device -> DeviceHealth.of(device, rows).toString());
        List<DeviceRow> doubtful = devices.stream()
                .filter(device -> DeviceHealth.of(device, rows) != DeviceHealth.HEALTHY)
                .toList();
        if (doubtful.isEmpty() && !devices.isEmpty()) {
            screen.heading(title);
        }
        list(title, doubtful);
    }

    void list(String title, List<DeviceRow> devices) {
        screen.table(
                title,
                "DEVICE|NODE|HEALTH|TASK|SUMMARY",
                devices,
                device -> Arrays.asList(
                        device.device(), rows.nodeName(device.node()), health(device), task(device), device.summary()));
    }

    private Text health(DeviceRow device) {
        DeviceHealth health = DeviceHealth.of(device, rows);
        return (health == DeviceHealth.UNHEALTHY ? Tone.BAD : Tone.PLAIN).of(health.toString());
    }

    private static @Nullable String task(DeviceRow device) {
        return device.task() == null ? null : Display.shortId(device.task());
    }

    /** The devices of one node. */
    void print(List<DeviceRow> devices) {
        if (devices.isEmpty()) {
            return;
        }
        screen.table(
                "Devices",
                "DEVICE|HEALTH|JOB|TASK",
                devices,
                device -> Arrays.asList(
                        device.device(),
                        health(device),
                        device.namespace() == null || device.job() == null
                                ? null
                                : rows.jobName(new JobId(device.namespace(), device.job())),
                        task(device)));
        screen.heading("Device Resource Utilization");
        screen.columns(
                devices.stream()
                        .map(device -> List.of(device.device(), requireNonNullElse(device.summary(), "<none>")))
                        .toList(),
                "  ");
        Map<String, Map<String, String>> stats = new LinkedHashMap<>();
        Map<String, Map<String, String>> attributes = new LinkedHashMap<>();
        for (DeviceRow device : devices) {
            if (device.stats() != null) {
                stats.put(device.device(), device.stats());
            }
            if (!device.attributes().isEmpty()) {
                attributes.put(device.deviceGroup(), device.attributes());
            }
        }
        blocks("Device Stats", "Device", stats);
        blocks("Device Group Attributes", "Device Group", attributes);
    }

    private void blocks(String title, String kind, Map<String, Map<String, String>> blocks) {
        boolean first = true;
        for (Map.Entry<String, Map<String, String>> block : blocks.entrySet()) {
            if (first) {
                screen.heading(title);
            } else {
                screen.line();
            }
            first = false;
            List<List<String>> lines = new ArrayList<>();
            lines.add(List.of(kind, block.getKey()));
            block.getValue().entrySet().stream()
                    // Nomad sorts whole "path|text" lines, which puts mem.used before mem.
                    .sorted(Comparator.comparing(
                            entry -> entry.getKey() + "|" + entry.getValue(), TextOrder.CODE_POINTS))
                    .forEach(entry -> lines.add(List.of(entry.getKey(), entry.getValue())));
            screen.columns(lines, " = ");
        }
    }
}
