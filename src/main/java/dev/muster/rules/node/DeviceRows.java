package dev.muster.rules.node;

import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.DeviceValue;
import dev.muster.state.cluster.Node;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins a node's device inventory with its measurements. */
public final class DeviceRows {
    private DeviceRows() {}

    /**
     * One row for each device in the inventory, in its order, and then for each that was only measured. The rows have
     * no owner. Of two entries with one qualified id the later wins.
     *
     * @param node null if the node is not known
     * @param recent null if there is no sample, or it is too old to show
     */
    public static List<DeviceRow> of(@Nullable Node node, String nodeId, @Nullable DeviceSample recent) {
        Map<String, DeviceRowBuilder> rows = new LinkedHashMap<>();
        for (DeviceGroup group : node == null ? List.<DeviceGroup>of() : node.devices()) {
            Map<String, String> attributes = byPath(group.attributes(), DeviceText::attribute);
            Set<String> unhealthy = Set.copyOf(group.unhealthy());
            for (String id : group.instances()) {
                rows.put(
                        group.model().qualify(id),
                        row(group.model(), id).healthy(!unhealthy.contains(id)).attributes(attributes));
            }
        }
        for (DeviceReading reading : recent == null ? List.<DeviceReading>of() : recent.readings()) {
            rows.computeIfAbsent(reading.model().qualify(reading.id()), unlisted -> row(reading.model(), reading.id()))
                    .summary(DeviceText.summary(reading))
                    .stats(byPath(reading.stats(), DeviceText::measurement))
                    .values(numbers(reading.stats()));
        }
        String nodeName = node == null ? null : node.name();
        return rows.values().stream()
                .map(row -> row.node(nodeId).nodeName(nodeName).build())
                .toList();
    }

    private static DeviceRowBuilder row(DeviceModel model, String id) {
        return DeviceRowBuilder.builder()
                .device(model.qualify(id))
                .deviceGroup(DeviceText.group(model))
                .attributes(Map.of());
    }

    private static Map<String, String> byPath(List<DeviceEntry> entries, Function<@Nullable DeviceValue, String> text) {
        Map<String, String> texts = new HashMap<>();
        for (DeviceEntry entry : entries) {
            texts.put(DeviceText.path(entry), text.apply(entry.value()));
        }
        return texts;
    }

    private static Map<String, Number> numbers(List<DeviceEntry> stats) {
        Map<String, Number> numbers = new HashMap<>();
        for (DeviceEntry entry : stats) {
            // A null removes the number of an earlier entry with this path, whose text was replaced too.
            numbers.compute(DeviceText.path(entry), (path, earlier) -> DeviceText.number(entry.value()));
        }
        return numbers;
    }
}
