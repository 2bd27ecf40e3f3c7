package dev.muster.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.output.row.CoverageRow;
import dev.muster.output.row.DeviceRowBuilder;
import dev.muster.output.row.GroupStatsBuilder;
import dev.muster.output.row.JobStatsRowBuilder;
import dev.muster.output.row.NodeRow;
import dev.muster.output.row.Row;
import dev.muster.output.row.StreamName;
import dev.muster.state.JobType;
import dev.muster.state.NodeStatus;
import dev.muster.state.UpdateStatus;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordWriterTest {
    private static final String ODD = "a\"b\\c/d e\n\u007f\u00e9\u2028\ud83d\ude00";

    private final RecordWriter writer = new RecordWriter("east 1", 7);

    static Stream<Row> rows() {
        return Stream.of(
                new NodeRow(ODD, "", null, "p", NodeStatus.DOWN, true, false, -1, List.of("a", ODD, ",")),
                new CoverageRow("n", "j,", 0, Map.of()),
                DeviceRowBuilder.builder()
                        .node("n")
                        .device("d")
                        .deviceGroup("g")
                        .values(Map.of("b", 0.1, "a", Long.MIN_VALUE, ODD, 1e300))
                        .attributes(Map.of("z", ODD, "y", ","))
                        .build(),
                JobStatsRowBuilder.builder()
                        .namespace("n")
                        .job("j")
                        .type(JobType.BATCH)
                        .byState(Map.of("running", 1))
                        .groups(Map.of(
                                "g", GroupStatsBuilder.builder().available(2).build()))
                        .updateStatus(UpdateStatus.ROLLING_BACK)
                        .created(Instant.ofEpochSecond(5, 6000))
                        .build());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void shouldWriteARowAsJacksonDoes(Row row) {
        SerializedRecord record = writer.write(row, 1001, 1);

        assertThat(record.text())
                .isEqualTo("{\"stream\":\"" + row.streamName() + "\",\"key\":\"" + record.key()
                        + "\",\"seq\":1001,\"epoch\":7,\"time\":\"1970-01-01T00:00:00.001Z\",\"cluster\":\"east 1\","
                        + Json.write(row).substring(1));
    }

    @Test
    void shouldSpellTimesAsInstantDoes() {
        Random random = new Random(1);
        Timestamps timestamps = new Timestamps();
        byte[] out = new byte[Timestamps.MAX_LENGTH];
        for (int i = 0; i < 10_000; i++) {
            long unit = List.of(1, 1000, 1_000_000, 1_000_000_000).get(i % 4);
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(i % 3 == 0 ? 300_000_000_000L : 100_000),
                    random.nextInt(1_000_000_000) / unit * unit);

            int length = timestamps.write(time.getEpochSecond(), time.getNano(), out, 0);

            assertThat(new String(out, 0, length, StandardCharsets.US_ASCII)).isEqualTo(time.toString());
        }
    }

    @Test
    void shouldPercentEncodeAKeyAndNameTheRowInItsRemoval() {
        SerializedRecord removal = writer.draft(StreamName.JOB_STATS, List.of("a.b-c_*", "x/y \u00e9"))
                .removing()
                .publish(1, 0);

        assertThat(removal.key()).isEqualTo("east%201/a.b-c_*/x%2Fy%20%C3%A9");
        assertThat(removal.text()).endsWith("\"deleted\":true,\"job\":\"x/y \u00e9\",\"namespace\":\"a.b-c_*\"}");
    }

    @Test
    void shouldGiveARowTheSameIdInAnyClusterAndAnotherInAnotherStream() {
        List<String> job = List.of("n", "j");

        assertThat(writer.draft(StreamName.JOB_STATS, job).rowId())
                .isEqualTo(new RecordWriter("west", 8)
                        .draft(StreamName.JOB_STATS, job)
                        .rowId())
                .isNotEqualTo(writer.draft(StreamName.JOB_COVERAGE, job).rowId());
    }
}
