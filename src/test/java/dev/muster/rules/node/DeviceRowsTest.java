package dev.muster.rules.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.log.row.DeviceRow;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceSample;
import dev.muster.state.cluster.DeviceValueBuilder;
import dev.muster.state.cluster.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeviceRowsTest {
    private static final Stamp STAMP = new Stamp(0, Instant.EPOCH);
    private static final DeviceModel MODEL = new DeviceModel("acme", "gpu", "A16");
    private static final Node NODE = Node.of("n1", STAMP)
            .name("alpha")
            .devices(List.of(new DeviceGroup(
                    MODEL,
                    List.of("0", "1"),
                    List.of("1"),
                    List.of(entry("memory", value().whole(16L).unit("GiB"))))))
            .build();

    @Test
    void shouldJoinTheInventoryWithTheSample() {
        List<DeviceRow> rows = DeviceRows.of(NODE, "n1", sample(reading("0"), reading("7")));

        assertThat(rows)
                .extracting(
                        DeviceRow::device,
                        DeviceRow::nodeName,
                        DeviceRow::healthy,
                        DeviceRow::summary,
                        DeviceRow::attributes)
                .containsExactly(
                        tuple("acme/gpu/A16[0]", "alpha", true, "3 / 16 GiB", Map.of("memory", "16 GiB")),
                        tuple("acme/gpu/A16[1]", "alpha", false, null, Map.of("memory", "16 GiB")),
                        tuple("acme/gpu/A16[7]", "alpha", null, "3 / 16 GiB", Map.of()));
    }

    @Test
    void shouldGiveNoFiguresWithoutASample() {
        assertThat(DeviceRows.of(NODE, "n1", null))
                .extracting(DeviceRow::summary, DeviceRow::stats, DeviceRow::values)
                .containsExactly(tuple(null, null, null), tuple(null, null, null));
    }

    @Test
    void shouldKeepTheUncutNumberOfEachNumericStat() {
        DeviceSample sample = sample(reading(
                "0",
                entry("power", value().real(0.9999).unit("W")),
                entry("errors", value().whole(Long.MAX_VALUE).wholeDenominator(2L)),
                entry("mode", value().text("eco").whole(1L)),
                entry("fan", value().real(Double.NaN)),
                new DeviceEntry(List.of("clock"), null)));

        DeviceRow row = DeviceRows.of(null, "n1", sample).get(0);

        assertThat(row.values()).isEqualTo(Map.of("power", 0.9999, "errors", Long.MAX_VALUE));
        assertThat(row.stats())
                .containsEntry("power", "0.999 W")
                .containsEntry("fan", "NaN")
                .containsEntry("clock", "<none>");
    }

    @Test
    void shouldWriteTheShortestDigitsAtAPowerOfTwo() {
        // The nearest decimal of 16 digits ends in 1 and reads back as another double.
        assertThat(DeviceText.measurement(value().real(0x1p89).build())).isEqualTo("618970019642690200000000000");
    }

    private static DeviceValueBuilder value() {
        return DeviceValueBuilder.builder();
    }

    private static DeviceEntry entry(String key, DeviceValueBuilder value) {
        return new DeviceEntry(List.of(key), value.build());
    }

    private static DeviceReading reading(String id, DeviceEntry... stats) {
        return new DeviceReading(
                MODEL, id, value().whole(3L).wholeDenominator(16L).unit("GiB").build(), List.of(stats));
    }

    private static DeviceSample sample(DeviceReading... readings) {
        return new DeviceSample("n1", STAMP, List.of(readings));
    }
}
