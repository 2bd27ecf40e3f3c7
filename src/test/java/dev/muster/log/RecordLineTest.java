package dev.muster.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.log.row.StreamName;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecordLineTest {
    private static final Instant TIME = Instant.parse("2026-03-02T10:00:00.250Z");

    private final RecordWriter writer = new RecordWriter("east", 7);

    private static DeviceRow device(String text) {
        return DeviceRowBuilder.builder()
                .node(text)
                .device("gpu")
                .deviceGroup(text)
                .healthy(true)
                .attributes(Map.of(text, text))
                .build();
    }

    @ParameterizedTest
    @CsvSource({"7, 1800000000000000", "1800000000000000, 7"})
    void shouldChangeNothingButTheSeq(long from, long to) {
        DeviceRow row = device("\",\"seq\":" + from + ",");

        assertThat(writer.write(row, from, 0).withSeq(to))
                .usingRecursiveComparison()
                .isEqualTo(writer.write(row, to, 0));
    }

    /** What a user could give as a name, a value or a map's key. */
    static Stream<String> lookalikes() {
        return Stream.of(
                "deleted",
                "\"deleted\":true",
                "\",\"deleted\":true,\"",
                "\"},\"deleted\":true,\"time\":\"1999-01-01T00:00:00Z",
                "ends in \\",
                "\\\"deleted\":true",
                "{[",
                "]}");
    }

    @ParameterizedTest
    @MethodSource("lookalikes")
    void shouldTellARemovalFromARowWhateverItsTextAndMapKeysSay(String text) {
        DeviceRow row = device(text);
        SerializedRecord written = writer.write(row, 1, TIME.toEpochMilli());
        SerializedRecord removed =
                writer.draft(row.streamName(), row.identity()).asRemoval().publish(2, TIME.toEpochMilli());

        for (SerializedRecord record : List.of(written, removed)) {
            assertThat(RecordLine.of(record.json()))
                    .extracting(
                            RecordLine::key,
                            RecordLine::seq,
                            RecordLine::time,
                            RecordLine::isRemoval,
                            RecordLine::beginsAsRemoval)
                    .containsExactly(record.key(), record.seq(), TIME, record.deleted(), record.deleted());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "deleted":true                            | true
            "a":{"b":["}"]},"deleted":true            | true
            "a":"\\\\","deleted":true                 | true
            "deleted":false                           | false
            "deleted":"true"                          | false
            "undeleted":true                          | false
            "a\\"deleted":true                        | false
            "flags":{"deleted":true}                  | false
            "flags":[{"deleted":true}]                | false
            "flags":{"a":"}","deleted":true}          | false
            """)
    void shouldTakeOnlyATopLevelFieldForARemovalAsTheParserDoes(String fields, boolean removal) {
        byte[] json =
                ("{\"stream\":\"job-stats\",\"key\":\"k\",\"seq\":1," + fields + "}").getBytes(StandardCharsets.UTF_8);

        assertThat(Json.parse(json).path("deleted").booleanValue()).isEqualTo(removal);
        assertThat(RecordLine.of(json).isRemoval()).isEqualTo(removal);
    }

    @Test
    void shouldSayNothingUntrueOfALineThatIsCutShort() {
        byte[] json = writer.write(device("\"deleted\":true\\"), 42, TIME.toEpochMilli())
                .json();

        List<RecordLine> recognized = IntStream.range(0, json.length)
                .mapToObj(length -> RecordLine.of(Arrays.copyOf(json, length)))
                .filter(Objects::nonNull)
                .toList();

        assertThat(recognized).isNotEmpty().allSatisfy(line -> {
            assertThat(line.seq()).isEqualTo(42);
            assertThat(line.time()).isIn(TIME, null);
            assertThat(line.isRemoval()).isFalse();
        });
    }

    @ParameterizedTest
    @EnumSource(
            names = {"SLA_STATS", "JOURNAL"},
            mode = EnumSource.Mode.EXCLUDE)
    void shouldFindTheFlagOfARemovalRightAfterItsHeader(StreamName streamName) {
        SerializedRecord removed = new RecordWriter("\"east\\", 7)
                .draft(streamName, streamName.identifyingFields())
                .asRemoval()
                .publish(2, 0);

        assertThat(RecordLine.of(removed.json()).beginsAsRemoval()).isTrue();
    }
}
