package dev.muster.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.UpdateStatus;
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
                new NodeRow(
                        ODD,
                        "",
                        null,
                        "p",
                        NodeStatus.DOWN,
                        true,
                        false,
                        null,
                        null,
                        null,
                        -1,
                        List.of("a", ODD, ","),
                        null),
                new CoverageRow("n", "j,", 0, Map.of(), null, null, null, null, null),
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
    void shouldWriteTheHeaderAndTheRowAsOneObject(Row row) {
        SerializedRecord record = writer.write(row, 1001, 1);

        assertThat(record.text())
                .isEqualTo("{\"stream\":\"" + row.streamName() + "\",\"key\":\"" + record.key()
                        + "\",\"seq\":1001,\"epoch\":7,\"time\":\"1970-01-01T00:00:00.001Z\",\"cluster\":\"east 1\","
                        + Json.write(row).substring(1));
    }

    /** The values are those of release 0.1.0, whose savepoints hold them. */
    @Test
    void shouldKeepTheIdsAndDigestsOfRows() {
        assertThat(rows().map(row ->
                        writer.draft(row.streamName(), row.identity()).withRow(row)))
                .extracting(RecordWriter.Draft::rowId, RecordWriter.Draft::digest)
                .containsExactly(
                        tuple(-9181355087317975767L, 9031463643310878689L),
                        tuple(-4805736885258969629L, -6507067706189935195L),
                        tuple(4350728534392603797L, 3669274036508955758L),
                        tuple(2605110786393020245L, 3371817549989670174L));
    }

    @Test
    void shouldPercentEncodeAKeyAndNameTheRowInItsRemoval() {
        SerializedRecord removal = writer.draft(StreamName.JOB_STATS, List.of("a.b-c_*", "x/y \u00e9"))
                .asRemoval()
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

    @Test
    void shouldWriteTimesAsJavaDoes() {
        Random random = new Random(1);
        for (int precision : List.of(1, 1_000, 1_000_000, 1_000_000_000)) {
            for (int i = 0; i < 2_000; i++) {
                Instant time = Instant.ofEpochSecond(
                        random.nextLong(-100_000_000_000L, 400_000_000_000L),
                        random.nextInt(1_000_000_000) / precision * (long) precision);

                assertThat(Json.time(time)).isEqualTo(time.toString());
            }
        }
    }
}
