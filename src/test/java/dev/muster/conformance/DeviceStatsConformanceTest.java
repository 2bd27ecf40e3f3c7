package dev.muster.conformance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.DeviceRow;
import dev.muster.rules.node.DeviceRows;
import dev.muster.rules.node.DeviceText;
import dev.muster.scheduler.nomad.NomadTables;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.DeviceValue;
import dev.muster.state.cluster.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Nomad's tables are lists that may repeat a line, while a row maps each path to one text. So the tables are checked
 * whole against {@link DeviceText}, and then each row against the tables.
 */
class DeviceStatsConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldWriteTheTablesOfNomadsCli() {
        return Vectors.check("device-stats", vector -> {
            List<DeviceGroup> groups = node(vector).devices();
            Map<String, DeviceReading> measured = new HashMap<>();
            sample(vector)
                    .readings()
                    .forEach(reading -> measured.put(reading.model().qualify(reading.id()), reading));
            List<String> ids = groups.stream()
                    .flatMap(group -> group.instances().stream().map(group.model()::qualify))
                    .toList();
            Map<String, List<String>> details = new HashMap<>();
            measured.forEach(
                    (id, reading) -> details.put(id, table("Device|" + id, reading.stats(), DeviceText::measurement)));

            JsonNode expected = vector.expected();
            assertThat(ids).isEqualTo(Vectors.texts(expected.get("qualifiedIds")));
            assertThat(NomadTables.sorted(measured.entrySet().stream()
                            .map(device -> Map.entry(
                                    device.getKey(),
                                    DeviceText.measurement(device.getValue().summary())))))
                    .isEqualTo(Vectors.texts(expected.get("summaries")));
            assertThat(details)
                    .isEqualTo(expected.get("details")
                            .propertyStream()
                            .collect(Collectors.toMap(Map.Entry::getKey, device -> Vectors.texts(device.getValue()))));
            assertThat(groups.stream()
                            .map(group -> table(
                                    "Device Group|" + DeviceText.group(group.model()),
                                    group.attributes(),
                                    DeviceText::attribute)))
                    .isEqualTo(expected.get("groupAttributes")
                            .valueStream()
                            .map(Vectors::texts)
                            .toList());
        });
    }

    @TestFactory
    Stream<DynamicTest> shouldPutTheSameTextInTheRows() {
        return Vectors.check("device-stats", vector -> {
            Map<String, DeviceRow> rows = DeviceRows.of(node(vector), "n", sample(vector)).stream()
                    .collect(Collectors.toMap(DeviceRow::device, row -> row));

            JsonNode expected = vector.expected();
            List<String> inventory = Vectors.texts(expected.get("qualifiedIds"));
            Set<String> devices = new HashSet<>(inventory);
            expected.get("details").fieldNames().forEachRemaining(devices::add);
            assertThat(rows).containsOnlyKeys(devices);
            assertThat(NomadTables.sorted(inventory.stream()
                            .map(id -> Map.entry(
                                    id,
                                    requireNonNullElse(
                                            requireNonNull(rows.get(id)).summary(), "")))))
                    .isEqualTo(Vectors.texts(expected.get("nodeSummaries")));
            for (DeviceRow row : rows.values()) {
                JsonNode details = expected.get("details").get(row.device());
                if (details == null) {
                    assertThat(row.stats()).isNull();
                } else {
                    assertThat(shows(details, "Device|" + row.device(), requireNonNull(row.stats())))
                            .as("stats of %s", row)
                            .isTrue();
                }
                if (inventory.contains(row.device())) {
                    assertThat(expected.get("groupAttributes"))
                            .anyMatch(table -> shows(table, "Device Group|" + row.deviceGroup(), row.attributes()));
                }
            }
        });
    }

    /** Whether the map has the table's lines, apart from those that repeat a path. */
    private static boolean shows(JsonNode table, String heading, Map<String, String> texts) {
        List<String> lines = Vectors.texts(table).subList(1, table.size());
        return table.get(0).asText().equals(heading)
                && lines.containsAll(NomadTables.sorted(texts.entrySet().stream()))
                && lines.stream()
                        .allMatch(line -> texts.keySet().stream().anyMatch(path -> line.startsWith(path + "|")));
    }

    private static List<String> table(
            String heading, List<DeviceEntry> entries, Function<@Nullable DeviceValue, String> text) {
        List<String> lines = NomadTables.sorted(
                entries.stream().map(entry -> Map.entry(DeviceText.path(entry), text.apply(entry.value()))));
        return Stream.concat(Stream.of(heading), lines.stream()).toList();
    }

    private static Node node(Vectors.Case vector) {
        return requireNonNull(Vectors.decode(Vectors.line("node")
                        .put("node", "n")
                        .set("devices", vector.input().get("devices")))
                .node());
    }

    private static DeviceSample sample(Vectors.Case vector) {
        return requireNonNull(Vectors.decode(Vectors.line("devices")
                        .put("node", "n")
                        .set("stats", vector.input().get("stats")))
                .devices());
    }
}
