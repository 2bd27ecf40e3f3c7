package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.Fields;
import dev.muster.log.Json;
import dev.muster.rules.node.DeviceText;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceValue;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the text of recorded API answers against what Nomad's CLI printed for the same node. */
class DevicesTest {
    private static final List<String> PRINTED =
            recorded("node-status-stats-verbose.txt").lines().toList();

    private final List<DeviceGroup> inventory =
            NodeSpec.read(Fields.of(json(recorded("node.json"))), 1).node().devices();

    private static List<DeviceReading> readings(String file) {
        return Devices.readings(Fields.of(json(recorded(file))));
    }

    /** The lines below the one that matches, up to the next blank one, with their padding taken out. */
    private static List<String> printedBelow(String heading) {
        return PRINTED.stream()
                .map(line -> line.replaceFirst(" += |(?<=]) {2,}", "|"))
                .dropWhile(line -> !line.equals(heading))
                .skip(1)
                .takeWhile(line -> !line.isBlank())
                .toList();
    }

    private static List<String> table(List<DeviceEntry> entries, Function<DeviceValue, String> text) {
        return NomadTables.sorted(
                entries.stream().map(entry -> Map.entry(DeviceText.path(entry), text.apply(entry.value()))));
    }

    @Test
    void shouldGiveTheStatsThatNomadPrinted() {
        assertThat(readings("client-stats.json"))
                .hasSize(3)
                .allSatisfy(reading -> assertThat(table(reading.stats(), DeviceText::measurement))
                        .isNotEmpty()
                        .isEqualTo(printedBelow("Device|" + reading.model().qualify(reading.id()))));
    }

    @Test
    void shouldGiveTheSummariesThatNomadPrinted() {
        List<String> summaries = NomadTables.sorted(readings("client-stats.json").stream()
                .map(reading -> Map.entry(reading.model().qualify(reading.id()), DeviceText.summary(reading))));

        assertThat(Stream.concat(summaries.stream(), Stream.of("acme/gpu/A16[GPU-2]|<none>")))
                .containsExactlyElementsOf(printedBelow("Device Resource Utilization"));
    }

    @Test
    void shouldGiveTheAttributesThatNomadPrinted() {
        DeviceGroup gpus = inventory.get(0);

        assertThat(table(gpus.attributes(), DeviceText::attribute))
                .hasSize(4)
                .isEqualTo(printedBelow("Device Group|" + DeviceText.group(gpus.model())));
        assertThat(gpus.instances()).containsExactly("GPU-0", "GPU-1", "GPU-2");
        assertThat(gpus.unhealthy()).containsExactly("GPU-2");
    }

    @Test
    void shouldTakeNullStatsForMissingData() {
        assertThat(readings("client-stats-null-stats.json"))
                .hasSize(3)
                .contains(new DeviceReading(new DeviceModel("acme", "fpga", "F1"), "FPGA-0", null, List.of()));
        assertThat(readings("client-stats-no-devices.json")).isEmpty();
    }

    @Test
    void shouldNameTheDevicesThatAListedAllocationHolds() {
        Fields list =
                Fields.of(Json.parse(recorded("allocations-resources.json").getBytes(StandardCharsets.UTF_8)));

        assertThat(Allocation.read(list.items().get(0), 1).devices()).containsExactly("acme/gpu/A16[GPU-0]");
    }
}
